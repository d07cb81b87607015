// Which of Triton's hooks a file exports, and which of its functions it imports.
import type { Binary } from '../../data/binary';
import { roles } from './abi';
import type { Role } from './abi';

export const serverFunction = /^TRITON[A-Z]+_/;
export const isServerName = (soname: string) => /(^|\/)(lib)?tritonserver\./.test(soname);
export const hooksOf = ({ prefix, required, optional }: Role) =>
  [...required, ...optional].map((hook) => prefix + hook);

/** A hook's name, or its mangled form when `extern "C"` was left out. */
export const anyHook = new RegExp(
  roles
    .flatMap(hooksOf)
    .map((hook) => `^(${hook}$|_Z.*${hook.length}${hook})`)
    .join('|'),
);

export function isMangled({ exports }: Binary, hook: string): boolean {
  return !exports.includes(hook) && exports.some((name) => name.includes(`${hook.length}${hook}`));
}

export function rolesOf(binary: Binary): Role[] {
  return roles.filter((role) =>
    hooksOf(role).some((hook) => binary.exports.includes(hook) || isMangled(binary, hook)),
  );
}

export function missingHooks(binary: Binary): string[] {
  return rolesOf(binary)
    .flatMap(({ prefix, required }) => required.map((hook) => prefix + hook))
    .filter((hook) => !binary.exports.includes(hook));
}

export function serverImports({ imports }: Binary) {
  return imports
    .filter(({ name }) => serverFunction.test(name))
    .toSorted((first, second) => (first.name < second.name ? -1 : 1));
}
