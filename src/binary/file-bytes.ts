import { closeSync, constants, fstatSync, openSync, readSync } from 'node:fs';
import type { FileProblem, Reading } from '../data/binary';
import { messageOf } from '../data/input-error';

const pageSize = 16 * 1024;
const mostPages = 512;
const longestName = 64 * 1024;

/** More than any real library has. It bounds what a damaged file can make us hold. */
export const mostImports = 200_000;

/** Carries a problem from deep in a reader up to `readFile`. */
export class BadFile extends Error {
  constructor(readonly problem: FileProblem) {
    super(problem.cause);
  }
}

export function damaged(detail: string): BadFile {
  return new BadFile({ cause: 'damaged', detail });
}

/** Bounds-checked access to a file of any size through a small cache. */
export class FileBytes {
  private textLeft: number;
  private readonly pages = new Map<number, Buffer>();

  constructor(
    private readonly descriptor: number,
    readonly size: number,
  ) {
    this.textLeft = size * 4;
  }

  require(end: number): void {
    if (end > this.size) throw new BadFile({ cause: 'truncated', size: this.size, expected: end });
  }

  /** The bytes are valid until the next call. */
  at(offset: number, length: number): Buffer {
    this.require(offset + length);
    const start = offset % pageSize;
    if (start + length > pageSize) return this.read(Buffer.allocUnsafe(length), offset);
    return this.page(offset - start).subarray(start, start + length);
  }

  /** The NUL-terminated string at `offset`. */
  string(offset: number): string {
    const text = this.readString(offset);
    // Names that share their bytes could otherwise add up to far more than the file holds.
    this.textLeft -= text.length;
    if (this.textLeft < 0) throw damaged('its names overlap');
    return text;
  }

  private readString(offset: number): string {
    this.require(offset + 1);
    const start = offset % pageSize;
    const page = this.page(offset - start);
    const end = page.indexOf(0, start);
    if (end >= 0) return page.toString('utf8', start, end);

    const bytes = this.at(offset, Math.min(longestName, this.size - offset));
    const length = bytes.indexOf(0);
    if (length < 0) throw damaged('a name in it has no end');
    return bytes.toString('utf8', 0, length);
  }

  private page(offset: number): Buffer {
    const cached = this.pages.get(offset);
    if (cached) return cached;
    const length = Math.min(pageSize, this.size - offset);
    const page = this.read(this.evict(length) ?? Buffer.allocUnsafeSlow(length), offset);
    this.pages.set(offset, page);
    return page;
  }

  /** Gives up the oldest page of a full cache for reuse, so that memory does not wait for the collector. */
  private evict(length: number): Buffer | undefined {
    if (this.pages.size < mostPages) return undefined;
    const [[offset, page]] = this.pages as unknown as [[number, Buffer]];
    this.pages.delete(offset);
    return page.length === length ? page : undefined;
  }

  private read(buffer: Buffer, offset: number): Buffer {
    const count = readSync(this.descriptor, buffer, 0, buffer.length, offset);
    // A linker may be rewriting the file as it is read.
    if (count < buffer.length) {
      throw new BadFile({ cause: 'truncated', size: offset + count, expected: this.size });
    }
    return buffer;
  }
}

/** Runs a reader on a file. Whatever is wrong with the file comes back as a problem. */
export function readFile<T>(path: string, reader: (bytes: FileBytes) => T): Reading<T> {
  let descriptor;
  try {
    // Without O_NONBLOCK, opening a named pipe would wait for a writer.
    descriptor = openSync(path, constants.O_RDONLY | constants.O_NONBLOCK);
    const stats = fstatSync(descriptor);
    if (!stats.isFile())
      return { problem: { cause: 'unreadable', detail: 'it is not a regular file' } };
    if (stats.size === 0) return { problem: { cause: 'empty' } };
    return { binary: reader(new FileBytes(descriptor, stats.size)) };
  } catch (error) {
    if (error instanceof BadFile) return { problem: error.problem };
    if (!(error instanceof Error && 'syscall' in error)) throw error;
    return { problem: { cause: 'unreadable', detail: messageOf(error) } };
  } finally {
    if (descriptor !== undefined) closeSync(descriptor);
  }
}
