// Tensors as the runtime's OrtValues.
import type { TensorLayout } from '../../data/kernel';
import { elementCount } from '../../data/tensor';
import { elementTypes } from '../../runtimes/onnxruntime/abi';
import { pointerSize } from '../memory';
import type { Pointer } from '../native';
import { copyIn, readBytes } from '../system/bytes';
import { libc } from '../system/libc';
import type { Calls } from './calls';

const cpuAllocator = { device: 0, defaultMemory: 0 };

/** Lends C memory of `bytes`, or with a copy of them. */
function borrowing<T>(bytes: number | Uint8Array, work: (memory: Pointer) => T): T {
  const memory = libc.allocate((typeof bytes === 'number' ? bytes : bytes.length) + 1);
  try {
    if (typeof bytes !== 'number') copyIn(memory, bytes);
    return work(memory);
  } finally {
    libc.free(memory);
  }
}

export const wordBytes = (words: bigint[]) => new Uint8Array(BigInt64Array.from(words).buffer);

export const readWords = (memory: Pointer, count: number) => [
  ...new BigInt64Array(readBytes(memory, count * pointerSize).buffer),
];

export class Values {
  readonly memory: Pointer;
  readonly allocator: Pointer;

  constructor(private readonly calls: Calls) {
    this.memory = calls.make(
      'CreateCpuMemoryInfo',
      cpuAllocator.device,
      cpuAllocator.defaultMemory,
    );
    this.allocator = calls.make('GetAllocatorWithDefaultOptions');
  }

  /** A value over memory that stays the caller's. */
  over(data: Pointer, bytes: number, { type, shape }: TensorLayout): Pointer {
    const code = elementTypes.indexOf(type);
    return borrowing(wordBytes(shape.map(BigInt)), (sizes) =>
      this.calls.make(
        'CreateTensorWithDataAsOrtValue',
        this.memory,
        data,
        bytes,
        sizes,
        shape.length,
        code,
      ),
    );
  }

  ofStrings(strings: string[], shape: number[]): Pointer {
    const code = elementTypes.indexOf('string');
    const value = borrowing(wordBytes(shape.map(BigInt)), (sizes) =>
      this.calls.make('CreateTensorAsOrtValue', this.allocator, sizes, shape.length, code),
    );
    borrowing(Buffer.from(`${strings.join('\0')}\0`), (text) => {
      const starts = new BigInt64Array(strings.length);
      let next = text;
      for (const [index, string] of strings.entries()) {
        starts[index] = next;
        next += BigInt(Buffer.byteLength(string) + 1);
      }
      borrowing(new Uint8Array(starts.buffer), (table) =>
        this.calls.do('FillStringTensor', value, table, strings.length),
      );
    });
    return value;
  }

  /** Reads an OrtTensorTypeAndShapeInfo. A size that is not known is -1. */
  layoutIn(information: Pointer): TensorLayout {
    const code = Number(BigInt.asUintN(32, this.calls.make('GetTensorElementType', information)));
    const rank = Number(this.calls.make('GetDimensionsCount', information));
    const shape = borrowing(rank * pointerSize, (sizes) => {
      this.calls.do('GetDimensions', information, sizes, rank);
      return readWords(sizes, rank).map(Number);
    });
    return { type: elementTypes[code] ?? String(code), shape };
  }

  /** Undefined for a value that was not made, or is no tensor. */
  layoutOf(value: Pointer): TensorLayout | undefined {
    if (!value || BigInt.asUintN(32, this.calls.make('IsTensor', value)) === 0n) return undefined;
    const information = this.calls.make('GetTensorTypeAndShape', value);
    const layout = this.layoutIn(information);
    this.calls.release('ReleaseTensorTypeAndShapeInfo', information);
    return layout;
  }

  dataOf(value: Pointer): Pointer {
    return this.calls.make('GetTensorMutableData', value);
  }

  stringsOf(value: Pointer, shape: number[]): string[] {
    const count = elementCount(shape);
    if (count === 0) return [];
    const length = Number(this.calls.make('GetStringTensorDataLength', value));
    return borrowing(count * pointerSize + length, (offsets) => {
      const text = offsets + BigInt(count * pointerSize);
      this.calls.do('GetStringTensorContent', value, text, length, offsets, count);
      const bytes = Buffer.from(readBytes(text, length).buffer);
      return readWords(offsets, count)
        .map(Number)
        .map((start, index, starts) => bytes.toString('utf8', start, starts[index + 1]));
    });
  }
}
