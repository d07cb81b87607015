// Reading and writing C data, with limits on what a plugin can make us read.
import { limits } from '../data/probe';
import { PluginFailure } from './journal';
import { libc } from './system/libc';
import { raw } from './native';
import type { Pointer } from './native';

export const pointerSize = 8;

export function slotOf(table: Pointer, index: number): Pointer {
  return table + BigInt(index * pointerSize);
}

/** A C array of pointers that is never freed. */
export function pointerTable(pointers: Pointer[]): Pointer {
  const table = raw.allocate(pointers.length * pointerSize);
  raw.writeBytes(table, new Uint8Array(BigUint64Array.from(pointers).buffer));
  return table;
}

/** A C string that is never freed. */
export function cString(text: string): Pointer {
  const bytes = Buffer.from(`${text}\0`);
  const pointer = raw.allocate(bytes.length);
  raw.writeBytes(pointer, bytes);
  return pointer;
}

/** Zeroed memory for a function to write its results through, with the address of each. */
export function outputs<Name extends string>(names: readonly Name[]): Record<Name, Pointer> {
  const block = raw.allocate(names.length * pointerSize);
  return Object.fromEntries(names.map((name, index) => [name, slotOf(block, index)])) as Record<
    Name,
    Pointer
  >;
}

export function absurd(text: string): PluginFailure {
  return new PluginFailure({ cause: 'absurd', text });
}

/** A message, cut short if it is very long. */
export function readMessage(pointer: Pointer): string {
  return pointer ? raw.readText(pointer, libc.stringLength(pointer, limits.nameBytes)) : '';
}

/** A name, which must be there and have an end. `what` is for example "an operator's name". */
export function readName(pointer: Pointer, what: string): string {
  if (!pointer) throw absurd(`${what} is NULL`);
  const length = libc.stringLength(pointer, limits.nameBytes + 1);
  if (length > limits.nameBytes)
    throw absurd(`${what} is longer than the limit of ${limits.nameBytes} bytes`);
  return raw.readText(pointer, length);
}

/** The indexes below a count that a plugin gave. `what` is for example "operators". */
export function indexes(count: number, what: string, most = limits.registrations): number[] {
  if (count < 0) throw absurd(`it claims ${count} ${what}`);
  // A number this large has lost its last digits.
  const claimed = Number.isSafeInteger(count) ? count : `about ${count.toExponential(1)}`;
  if (count > most) throw absurd(`it claims ${claimed} ${what}, and the limit is ${most}`);
  return Array.from({ length: count }, (_, index) => index);
}
