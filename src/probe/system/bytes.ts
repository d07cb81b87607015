// Bulk copies to and from C memory. koffi's views of it are not allowed in Electron.
import type { Pointer } from '../native';
import { binder } from './binder';
import { findInLibc } from './libc';

const bind = binder('The C library', findInLibc);
const copyFromArray = bind('memcpy', 'pointer', 'pointer', 'bytes', 'size');
const copyToArray = bind('memcpy', 'pointer', 'bytes', 'pointer', 'size');

export const fillBytes = bind('memset', 'pointer', 'pointer', 'int', 'size');

export function copyIn(target: Pointer, bytes: Uint8Array): void {
  if (bytes.length > 0) copyFromArray(target, bytes, bytes.length);
}

export function copyOut(source: Pointer, bytes: Uint8Array): Uint8Array {
  if (bytes.length > 0) copyToArray(bytes, source, bytes.length);
  return bytes;
}

export const readBytes = (source: Pointer, length: number) =>
  copyOut(source, new Uint8Array(length));
