// The memory of one tensor in one run.
import type { TensorLayout, TensorPlace } from '../../../data/kernel';
import { byteCount } from '../../../tensors/elements';
import { CannotCheck } from '../../journal';
import type { Pointer } from '../../native';
import { copyIn, fillBytes, readBytes } from '../../system/bytes';
import { libc } from '../../system/libc';
import type { Guard } from './guard';
import { chunksOfMemory, chunksOfSource } from './sources';
import type { Source } from './sources';

/** As the runtime aligns its own tensors. */
const alignment = 64;
const roomyMargin = 4096;

/**
 * Where the data lies: with room on both sides, or with its start or its end at a fence.
 * `aligned-end` is as near to the fence as the runtime's alignment allows.
 */
export type Placement = 'roomy' | 'start' | 'end' | 'aligned-end';

export class Block {
  readonly bytes: number;
  readonly data: Pointer;
  /** The bytes around the data that can be written with no fault. */
  private readonly before: number = 0;
  private readonly after: number = 0;
  private readonly allocation: Pointer = 0n;

  /** The data and its margins start as `fill`. */
  constructor(
    private readonly guard: Guard | undefined,
    readonly place: TensorPlace,
    readonly layout: TensorLayout,
    placement: Placement,
    private readonly fill = 0,
  ) {
    this.bytes = byteCount(layout.type, layout.shape);
    if (placement === 'roomy' || !guard) this.before = this.after = roomyMargin;
    else if (placement === 'aligned-end')
      this.after = (alignment - (this.bytes % alignment)) % alignment;
    const { bytes, before, after } = this;

    if (guard) {
      const [isAtEnd, isInput] = [placement.endsWith('end'), place.role === 'input'];
      this.data = guard.map(bytes, before, after, Number(isAtEnd), Number(isInput), place.index);
    } else {
      this.allocation = libc.allocate(before + bytes + after + alignment);
      this.data =
        this.allocation && (this.allocation + BigInt(before + alignment)) & -BigInt(alignment);
    }
    if (!this.data) throw new CannotCheck('There is not enough memory for its tensors.');
    fillBytes(this.data - BigInt(before), fill, before + bytes + after);
  }

  load(source: Source): void {
    for (const [offset, chunk] of chunksOfSource(source)) copyIn(this.data + BigInt(offset), chunk);
    this.guard?.forbidWrites(this.data);
  }

  /** The offset of a byte in the margins that was written to. */
  strayWrite(): number | undefined {
    const isChanged = (byte: number) => byte !== this.fill;
    const past = readBytes(this.data + BigInt(this.bytes), this.after).findIndex(isChanged);
    if (past >= 0) return this.bytes + past;
    const early = readBytes(this.data - BigInt(this.before), this.before).findLastIndex(isChanged);
    return early >= 0 ? early - this.before : undefined;
  }

  /** The offset of the first byte that is no longer the source's. */
  changeFrom(source: Source): number | undefined {
    for (const [start, expected] of chunksOfSource(source)) {
      for (const [offset, actual] of chunksOfMemory(this.data + BigInt(start), expected.length)) {
        const part = expected.subarray(offset, offset + actual.length);
        if (Buffer.compare(actual, part) !== 0)
          return start + offset + actual.findIndex((byte, index) => byte !== part[index]);
      }
    }
    return undefined;
  }

  release(): void {
    if (this.guard) this.guard.retire(this.data);
    else libc.free(this.allocation);
  }
}
