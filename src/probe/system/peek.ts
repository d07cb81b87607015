import { openSync, readSync } from 'node:fs';
import type { Pointer } from '../native';

let memory: number | undefined;

/** Reads memory that may not be there, and gives zeros for what is not. Only Linux gives more than zeros. */
export function peek(address: Pointer, length: number): Buffer {
  const bytes = Buffer.alloc(length);
  try {
    readSync((memory ??= openSync('/proc/self/mem', 'r')), bytes, 0, length, address);
  } catch {
    // Nothing is mapped there, or the system has no such file.
  }
  return bytes;
}
