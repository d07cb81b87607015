// Which element types the releases of ONNX Runtime give to custom operators.
import { claimedVersion, elementCode } from './abi';
import { apiOf } from './release';

/** The latest release whose behaviour Opvet knows. */
export const newestApi = apiOf(claimedVersion);

const never = Infinity;

/**
 * By a type's number: the first API in which an operator may declare it, and the first in which `any`
 * stands for it. Lower numbers that are not here always could. The releases from 25 to 29 are given the
 * benefit of the doubt.
 */
const firstApis = new Map([
  [14, { declared: never, any: never }],
  [15, { declared: never, any: never }],
  [17, { declared: 16, any: 16 }],
  [18, { declared: 16, any: 16 }],
  [19, { declared: 16, any: 16 }],
  [20, { declared: 16, any: 16 }],
  [21, { declared: 19, any: 21 }],
  [22, { declared: 19, any: 21 }],
  [23, { declared: 24, any: 24 }],
  [24, { declared: 25, any: newestApi + 1 }],
  [25, { declared: 24, any: newestApi + 1 }],
  [26, { declared: 24, any: newestApi + 1 }],
]);
const lastCode = Math.max(...firstApis.keys());

function supports(use: 'declared' | 'any', type: string, api: number): boolean {
  const code = elementCode(type);
  if (code > lastCode) return api > newestApi;
  return code >= 0 && api >= (firstApis.get(code)?.[use] ?? 0);
}

export const mayDeclare = (type: string, api: number) => supports('declared', type, api);

export const isCoveredByAny = (type: string, api: number) => supports('any', type, api);

/** The first API in which an operator may declare a type. 0 if that is every API, or none. */
export function firstApiWith(type: string): number {
  const first = firstApis.get(elementCode(type))?.declared ?? 0;
  return first === never ? 0 : first;
}
