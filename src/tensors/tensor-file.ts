// Opens a file that holds one tensor, and puts its name in each error.
import { closeSync, openSync, readSync, statSync } from 'node:fs';
import { InputError, messageOf } from '../data/input-error';

/** What is wrong with a file, as words that follow its name. */
export class BadTensor extends InputError {}

export interface TensorFile {
  size: number;
  /** The bytes have their own buffer, and start at its start. */
  read: (offset: number, length: number) => Uint8Array;
}

export const bufferOf = (data: Uint8Array) =>
  Buffer.from(data.buffer, data.byteOffset, data.byteLength);

const utf8 = new TextDecoder('utf-8', { fatal: true, ignoreBOM: true });

export function stringOf(bytes: Uint8Array, index: number): string {
  try {
    return utf8.decode(bytes);
  } catch {
    throw new BadTensor(`has a string that is not UTF-8, at index ${index}.`);
  }
}

export function withTensorFile<Result>(file: string, use: (file: TensorFile) => Result): Result {
  let descriptor: number | undefined;
  try {
    const status = statSync(file, { throwIfNoEntry: false });
    if (!status) throw new BadTensor('does not exist.');
    // Opening a pipe would wait for good.
    if (!status.isFile()) throw new BadTensor('is not a regular file.');
    if (status.size === 0) throw new BadTensor('is empty.');
    const opened = (descriptor = openSync(file, 'r'));
    const read = (offset: number, length: number) => {
      const bytes = new Uint8Array(length);
      for (let done = 0; done < length;) {
        const count = readSync(opened, bytes, done, length - done, offset + done);
        if (count === 0) throw new BadTensor('is cut short. Save it again.');
        done += count;
      }
      return bytes;
    };
    return use({ size: status.size, read });
  } catch (error) {
    if (error instanceof BadTensor) throw new InputError(`${file} ${error.message}`);
    if (error instanceof InputError) throw new InputError(`${file}: ${error.message}`);
    if (error instanceof Error && 'code' in error)
      throw new InputError(`${file} cannot be read: ${messageOf(error)}`);
    throw error;
  } finally {
    if (descriptor !== undefined) closeSync(descriptor);
  }
}
