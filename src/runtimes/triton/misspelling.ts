// An import that Opvet does not know may be a newer server's, so only a slip of a known name counts.
import { functionNames } from './function-names';

/** What is left of two names without the start and the end that they share. */
function differenceOf(one: string, other: string): [string, string] {
  const shortest = Math.min(one.length, other.length);
  let [head, tail] = [0, 0];
  while (head < shortest && one[head] === other[head]) head++;
  while (head + tail < shortest && one.at(-1 - tail) === other.at(-1 - tail)) tail++;
  return [one.slice(head, one.length - tail), other.slice(head, other.length - tail)];
}

const singular = (name: string) => name.replace(/s(?![a-z])/g, '');

/**
 * Another letter case, a swap of neighbours, or one small letter added, dropped or changed.
 * Real names differ from each other in a plural, or in one capital, as Get and Set do.
 */
export function isSlipOf(name: string, known: string): boolean {
  if (name.toLowerCase() === known.toLowerCase()) return name !== known;
  if (singular(name) === singular(known)) return false;
  const [written, meant] = differenceOf(name, known);
  if (written.length === 2) return meant === written.charAt(1) + written.charAt(0);
  return /^[a-z]?$/.test(written) && /^[a-z]?$/.test(meant);
}

/** The server function that an import most likely misspells. */
export function meantBy(name: string): string | undefined {
  if (functionNames.includes(name)) return undefined;
  return functionNames.find((known) => isSlipOf(name, known));
}
