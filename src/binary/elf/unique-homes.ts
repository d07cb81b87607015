import type { ElfImage } from './image';
import { binding } from './layouts';
import { symbolsOf } from './symbols';

const mostUnique = 200;

/** The addresses of the inline functions whose static variables are GNU unique symbols. */
export function uniqueHomes(image: ElfImage): number[] {
  const variables: string[] = [];
  for (const { name, bound } of symbolsOf(image)) {
    if (bound === binding.unique && variables.length < mostUnique) variables.push(name);
  }
  const homes = [];
  for (const { name, bound, isDefined, value } of symbolsOf(image)) {
    // A function's static is mangled as _ZZ, the function, E, and then its own name.
    const prefix = `_ZZ${name.slice(2)}E`;
    if (
      bound === binding.weak &&
      isDefined &&
      variables.some((variable) => variable.startsWith(prefix))
    )
      homes.push(value);
  }
  return homes;
}
