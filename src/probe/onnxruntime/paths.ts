// The runtime's paths are of ORTCHAR_T, which is UTF-16 on Windows and UTF-8 elsewhere.
import { limits } from '../../data/probe';
import { absurd, cString, readName } from '../memory';
import { raw } from '../native';
import type { Pointer } from '../native';
import { libc } from '../system/libc';

const isWide = process.platform === 'win32';
const what = "a library's path";

/** It is never freed. */
export function ortPath(path: string): Pointer {
  if (!isWide) return cString(path);
  const bytes = Buffer.from(`${path}\0`, 'utf16le');
  const pointer = raw.allocate(bytes.length);
  raw.writeBytes(pointer, bytes);
  return pointer;
}

export const readNarrowPath = (pointer: Pointer) => readName(pointer, what);

export function readOrtPath(pointer: Pointer): string {
  if (!isWide) return readNarrowPath(pointer);
  if (!pointer) throw absurd(`${what} is NULL`);
  return raw.readWide(pointer, libc.wideLength(pointer, limits.nameBytes));
}
