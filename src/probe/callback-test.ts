import { step } from './journal';
import { pointerSize, pointerTable } from './memory';
import { callAside, callback, raw, signature } from './native';
import { findInLibc } from './system/libc';

/** Does what every listing does: a native call on another thread, which calls back into this one. */
export async function testCallback(): Promise<void> {
  step('sorting with the C library');
  const sort = findInLibc('qsort');
  if (!sort) throw new Error('The C library has no qsort.');
  const compare = callback(signature('int', 'pointer', 'pointer'), (first, second) =>
    Number(raw.readPointer(first) - raw.readPointer(second)),
  );
  const table = pointerTable([2n, 1n]);
  const shape = signature('void', 'pointer', 'size', 'size', 'pointer');
  await callAside(sort, shape, table, 2, pointerSize, compare);
  if (raw.readPointer(table) !== 1n) throw new Error('A callback gave the wrong result.');
}
