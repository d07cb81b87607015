// A tensor's data, in memory if it is small and otherwise in its file.
import { closeSync, openSync, readFileSync, readSync, writeSync } from 'node:fs';
import type { StoredTensor, TensorLayout } from '../../../data/kernel';
import type { Tensor } from '../../../data/tensor';
import { byteCount } from '../../../tensors/elements';
import type { Pointer } from '../../native';
import { copyOut } from '../../system/bytes';

/** Past this many bytes, a run's tensors are never held twice. */
export const largeBytes = 16 * 2 ** 20;
const chunkBytes = 2 ** 20;

export type Source = Tensor | StoredTensor;
/** undefined leaves an input out. */
export type Sources = (Source | undefined)[];

export const totalBytes = (layouts: (TensorLayout | null | undefined)[]) =>
  layouts.reduce((sum, each) => sum + (each ? byteCount(each.type, each.shape) : 0), 0);

export function sourcesOf(stored: (StoredTensor | null)[]): Sources {
  const isLarge = totalBytes(stored) > largeBytes;
  return stored.map((each) => {
    if (!each) return undefined;
    const { type, shape, file } = each;
    if (type === 'string')
      return { type, shape, data: JSON.parse(readFileSync(file, 'utf8')) as string[] };
    return isLarge && byteCount(type, shape) > chunkBytes
      ? each
      : { type, shape, data: readFileSync(file) };
  });
}

/** Each is valid until the next. */
type Chunks = Generator<[offset: number, bytes: Uint8Array]>;

export function* chunksOfSource(source: Source): Chunks {
  if ('data' in source) {
    if (!Array.isArray(source.data)) yield [0, source.data];
    return;
  }
  const buffer = new Uint8Array(chunkBytes);
  const file = openSync(source.file, 'r');
  try {
    for (let offset = 0, count; (count = readSync(file, buffer)) > 0; offset += count)
      yield [offset, buffer.subarray(0, count)];
  } finally {
    closeSync(file);
  }
}

export function* chunksOfMemory(data: Pointer, bytes: number): Chunks {
  const buffer = new Uint8Array(Math.min(chunkBytes, bytes));
  for (let offset = 0; offset < bytes; offset += chunkBytes)
    yield [offset, copyOut(data + BigInt(offset), buffer.subarray(0, bytes - offset))];
}

export function saveMemory(path: string, data: Pointer, bytes: number): void {
  const file = openSync(path, 'w');
  for (const [, chunk] of chunksOfMemory(data, bytes))
    for (let written = 0; written < chunk.length;) written += writeSync(file, chunk, written);
  closeSync(file);
}
