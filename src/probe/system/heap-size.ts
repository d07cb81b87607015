// How much of the C heap is in use.
import { CannotCheck, step } from '../journal';
import { call, signature, structureReader } from '../native';
import { findInLibc, libc } from './libc';

/** Far more than Node's other threads free meanwhile. */
const trialBytes = 4 * 2 ** 20;

/** glibc's struct mallinfo. Before 2.33 there is only the one with 32-bit fields. */
const fields = [
  'arena',
  'ordblks',
  'smblks',
  'hblks',
  'hblkhd',
  'usmblks',
  'fsmblks',
  'uordblks',
  'fordblks',
  'keepcost',
] as const;

function fromGlibc(): () => number {
  const [wide, narrow] = [findInLibc('mallinfo2'), findInLibc('mallinfo')];
  const target = wide ?? narrow;
  if (!target) throw new CannotCheck('Only glibc tells how much memory is in use.');
  const read = structureReader(target, fields, wide ? 'size' : 'uint32');
  return () => {
    const { uordblks: inArenas, hblkhd: mapped } = read();
    return inArenas + mapped;
  };
}

function fromSanitizer(): (() => number) | undefined {
  const target = findInLibc('__sanitizer_get_current_allocated_bytes');
  const getSize = signature('size');
  return target ? () => call(target, getSize) : undefined;
}

function seesMalloc(inUse: () => number): boolean {
  const before = inUse();
  const block = libc.allocate(trialBytes);
  const bytes = inUse() - before;
  libc.free(block);
  return bytes > trialBytes / 2;
}

/** A function that gives the bytes in use. Throws CannotCheck if the allocator does not tell. */
export function heapSizeReader(): () => number {
  step('about to be loaded, as the allocator was tried');
  const inUse = fromSanitizer() ?? fromGlibc();
  if (seesMalloc(inUse)) return inUse;
  throw new CannotCheck(
    'electron' in process.versions
      ? "The editor's own allocator does not tell how much memory is in use. Put Node 20 or later on PATH, or name one with the setting opvet.node."
      : "Another allocator has taken the place of glibc's, and does not tell how much memory is in use.",
  );
}
