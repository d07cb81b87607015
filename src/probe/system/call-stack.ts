import { findInLibc } from './libc';
import { callAside, callback, signature, stackSize } from '../native';
import type { Pointer } from '../native';

/** Covers the distance between the mark and the top of the stack. */
const margin = 16n * 1024n;

/** Tells whether an address lies on the stack that `callAside` runs native code on. */
export async function asideStackTest(): Promise<(address: Pointer) => boolean> {
  // dl_iterate_phdr hands its callback the address of one of its own locals.
  const iterate = findInLibc('dl_iterate_phdr');
  if (!iterate) return () => false;
  let mark = 0n;
  const takeMark = callback(signature('int', 'pointer'), (local) => {
    mark = local;
    return 1;
  });
  await callAside(iterate, signature('int', 'pointer', 'pointer'), takeMark, 0n);
  return (address) => address < mark + 256n && address > mark + margin - BigInt(stackSize);
}
