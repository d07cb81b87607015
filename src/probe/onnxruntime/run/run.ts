// One run of a session, in memory of its own.
import type { TensorLayout, TensorPlace } from '../../../data/kernel';
import { elementCount } from '../../../data/tensor';
import type { Tensor } from '../../../data/tensor';
import { isElementType } from '../../../tensors/element-types';
import { byteCount } from '../../../tensors/elements';
import type { Pointer } from '../../native';
import { readBytes } from '../../system/bytes';
import type { Bench } from './bench';
import { Block } from './block';
import type { Placement } from './block';
import type { Session } from './session';
import type { Sources } from './sources';

/** Of each output, when two runs are compared. */
export const mostCompared = 2 ** 20;

export type Layouts = (TensorLayout | undefined)[];
/** The start of each output. */
export type Snapshot = (Tensor | undefined)[];

export interface RunPlan {
  placement: Placement;
  /** The outputs to supply, and the byte that they start as. The runtime makes the others. */
  outputs?: Layouts;
  fill?: number;
}

export class Run {
  readonly inputBlocks: Block[] = [];
  readonly outputBlocks: (Block | undefined)[] = [];
  readonly inputValues: Pointer[] = [];
  readonly supplied: Pointer[] = [];
  private readonly stringInputs = new Map<number, Pointer>();
  results: Pointer[] = [];

  constructor(
    private readonly bench: Bench,
    private readonly sources: Sources,
    { placement, outputs = [], fill }: RunPlan,
  ) {
    const { guard, values } = bench.shop;
    const valueOf = (block: Block) => values.over(block.data, block.bytes, block.layout);
    for (const [index, source] of sources.entries()) {
      if (!source) continue;
      if ('data' in source && Array.isArray(source.data)) {
        const value = values.ofStrings(source.data, source.shape);
        this.stringInputs.set(index, value);
        this.inputValues.push(value);
        continue;
      }
      const block = new Block(guard, { role: 'input', index }, source, placement);
      block.load(source);
      this.inputBlocks.push(block);
      this.inputValues.push(valueOf(block));
    }
    for (const [index, layout] of outputs.entries()) {
      const isPlain = layout && layout.type !== 'string';
      const block = isPlain
        ? new Block(guard, { role: 'output', index }, layout, placement, fill)
        : undefined;
      this.outputBlocks.push(block);
      this.supplied.push(block ? valueOf(block) : 0n);
    }
  }

  /** Gives the time that it took. Throws a RuntimeRefusal. */
  perform(session: Session): number {
    this.releaseResults();
    const { results, microseconds } = session.run(this.inputValues, this.supplied);
    this.results = results;
    return microseconds;
  }

  /** An output of a type that Opvet cannot hold has none. */
  layouts(): Layouts {
    return this.results
      .map((value) => this.bench.shop.values.layoutOf(value))
      .map((layout) => (layout && isElementType(layout.type) ? layout : undefined));
  }

  snapshot(): Snapshot {
    const { values } = this.bench.shop;
    return this.layouts().map((layout, index) => {
      const value = this.results[index];
      if (!layout || !value) return undefined;
      const { type } = layout;
      const shape = [Math.min(elementCount(layout.shape), mostCompared)];
      if (type === 'string') return { type, shape, data: values.stringsOf(value, layout.shape) };
      return { type, shape, data: readBytes(values.dataOf(value), byteCount(type, shape)) };
    });
  }

  hasChangedInputs(): boolean {
    return (
      this.changedStrings().length > 0 ||
      this.inputBlocks.some((block) => this.changeIn(block) !== undefined)
    );
  }

  /** Reports the writes that no fence stopped. */
  lookForWrites(): void {
    const { guard } = this.bench.shop;
    const see = (tensor: TensorPlace, offset: number | undefined) => {
      if (offset !== undefined) this.bench.see({ kind: 'touch', tensor, offset, isWrite: true });
    };
    for (const block of this.outputBlocks) if (block) see(block.place, block.strayWrite());
    for (const block of guard ? [] : this.inputBlocks)
      see(block.place, block.strayWrite() ?? this.changeIn(block));
    for (const [index, element] of this.changedStrings()) see({ role: 'input', index }, element);
  }

  release(): void {
    this.releaseResults();
    for (const value of [...this.inputValues, ...this.supplied]) this.releaseValue(value);
    for (const block of [...this.inputBlocks, ...this.outputBlocks]) block?.release();
  }

  private changeIn(block: Block): number | undefined {
    const source = this.sources[block.place.index];
    return source && block.changeFrom(source);
  }

  private changedStrings(): [input: number, element: number][] {
    return [...this.stringInputs].flatMap(([index, value]): [number, number][] => {
      const { shape, data } = this.sources[index] as Tensor;
      // The runtime was given C strings, in UTF-8.
      const changed = this.bench.shop.values
        .stringsOf(value, shape)
        .findIndex(
          (text, at) => text !== data[at] && text !== Buffer.from(String(data[at])).toString(),
        );
      return changed < 0 ? [] : [[index, changed]];
    });
  }

  private releaseResults(): void {
    for (const [index, value] of this.results.entries())
      if (!this.supplied[index]) this.releaseValue(value);
    this.results = [];
  }

  private releaseValue(value: Pointer): void {
    if (value) this.bench.shop.host.calls.release('ReleaseValue', value);
  }
}

/** Journals a run, and lends it to `work`, which performs it. */
export function withRun<T>(
  bench: Bench,
  sources: Sources,
  plan: RunPlan,
  work: (run: Run) => T,
): T {
  bench.begin('run');
  const run = new Run(bench, sources, plan);
  try {
    return work(run);
  } finally {
    run.release();
  }
}
