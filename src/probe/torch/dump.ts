// Reads the text in which the dispatcher describes an operator.
import type { Location } from '../../data/finding';
import type { Places } from './places';

export interface Kernel {
  key: string;
  /** Another has overridden it. */
  isInactive: boolean;
  place?: Location;
}

export interface Dump {
  schema?: string;
  place?: Location;
  kernels: Kernel[];
}

export function readDump(text: string, places: Places): Dump {
  function placeIn(debug = ''): Location | undefined {
    const [, file, line] = /^registered at (.+):(\d+)$/.exec(debug) ?? [];
    return file ? places.of(file, Number(line)) : undefined;
  }
  const schema = /^schema: (.*)$/m.exec(text)?.[1];
  const kernels = text.matchAll(/^([A-Z]\w*)(?:\[alias\])?( \(inactive\))?: (.*?) :: /gm);
  return {
    schema: schema === '(none)' ? undefined : schema,
    place: placeIn(/^debug: (.*)$/m.exec(text)?.[1]),
    kernels: Array.from(kernels, ([, key = '', inactive, debug]) => ({
      key,
      isInactive: !!inactive,
      place: placeIn(debug),
    })),
  };
}
