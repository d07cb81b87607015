import { outputs } from '../memory';
import { callAside, callback, raw, signature, stackSize } from '../native';
import type { Pointer } from '../native';
import { findInLibc } from './libc';
import { findInKernel } from './windows';

type Range = [low: Pointer, high: Pointer];

/** Covers the distance between the mark and the top of the stack. */
const margin = 16n * 1024n;

/** dl_iterate_phdr hands its callback the address of one of its own locals. */
async function rangeFromMark(): Promise<Range | undefined> {
  const iterate = findInLibc('dl_iterate_phdr');
  if (!iterate) return undefined;
  let mark = 0n;
  const takeMark = callback(signature('int', 'pointer'), (local) => {
    mark = local;
    return 1;
  });
  await callAside(iterate, signature('int', 'pointer', 'pointer'), takeMark, 0n);
  return [mark + margin - BigInt(stackSize), mark + 256n];
}

/** koffi tells Windows of each stack that it switches to. */
async function rangeFromWindows(): Promise<Range | undefined> {
  const getLimits = findInKernel('GetCurrentThreadStackLimits');
  if (!getLimits) return undefined;
  const { low, high } = outputs(['low', 'high']);
  await callAside(getLimits, signature('void', 'pointer', 'pointer'), low, high);
  return [raw.readPointer(low), raw.readPointer(high)];
}

/** Tells whether an address lies on the stack that `callAside` runs native code on. macOS cannot say. */
export async function asideStackTest(): Promise<(address: Pointer) => boolean> {
  const range = await (process.platform === 'win32' ? rangeFromWindows() : rangeFromMark());
  return (address) => range !== undefined && address > range[0] && address < range[1];
}
