// Tensors go to and from a child as files, since JSON would take many times their size.
import { readFileSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import type { StoredTensor } from '../../../data/kernel';
import type { Tensor } from '../../../data/tensor';

export class TensorFiles {
  private count = 0;
  private readonly stored = new Map<Tensor, StoredTensor>();

  constructor(readonly folder: string) {}

  storeBytes(bytes: Uint8Array | string): string {
    const file = path.join(this.folder, `given-${this.count++}`);
    writeFileSync(file, bytes);
    return file;
  }

  store(tensor: Tensor): StoredTensor {
    const { type, shape, data } = tensor;
    const stored = this.stored.get(tensor) ?? {
      type,
      shape,
      file: this.storeBytes(Array.isArray(data) ? JSON.stringify(data) : data),
    };
    this.stored.set(tensor, stored);
    return stored;
  }
}

/** A plain array, since a Buffer turns into something else in JSON and in a webview. */
export function readBytes(file: string): Uint8Array {
  const { buffer, byteOffset, length } = readFileSync(file);
  return length === buffer.byteLength
    ? new Uint8Array(buffer)
    : new Uint8Array(buffer, byteOffset, length).slice();
}

export function readStored({ type, shape, file }: StoredTensor): Tensor {
  const data =
    type === 'string' ? (JSON.parse(readFileSync(file, 'utf8')) as string[]) : readBytes(file);
  return { type, shape, data };
}
