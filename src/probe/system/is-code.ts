import { readFileSync } from 'node:fs';
import type { Pointer } from '../native';

const known = new Map<Pointer, boolean>();

function isMappedToRun(address: Pointer): boolean {
  const ranges = readFileSync('/proc/self/maps', 'latin1').matchAll(/^(\w+)-(\w+) ..x/gm);
  return [...ranges].some(
    ([, start, end]) => BigInt(`0x${start}`) <= address && address < BigInt(`0x${end}`),
  );
}

/** Whether a word could be called as a function. Undefined on a system that does not tell. */
export function isCode(address: Pointer): boolean | undefined {
  if (!address) return false;
  if (process.platform !== 'linux') return undefined;
  if (!known.has(address)) known.set(address, isMappedToRun(address));
  return known.get(address);
}
