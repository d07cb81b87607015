// A session of the order's subject, for inputs of certain shapes.
import { readFileSync } from 'node:fs';
import type { TensorLayout } from '../../../data/kernel';
import { modelAround } from '../../../runtimes/onnxruntime/run/node';
import { cString, pointerSize, pointerTable } from '../../memory';
import { raw } from '../../native';
import type { Pointer } from '../../native';
import { copyIn } from '../../system/bytes';
import { libc } from '../../system/libc';
import { ortPath } from '../paths';
import { inferredLayout, outputNamesOf } from '../session-outputs';
import { readWords, wordBytes } from '../values';
import type { Bench } from './bench';
import type { Sources } from './sources';

/** The optimizer would fold away an operator that has no inputs, or is named Shape. */
const optimization = { none: 0, usual: 99 };
const paddingBytes = 4096;

function open({ shop: { host, options }, order: { subject } }: Bench, inputs: Sources): Pointer {
  const level = 'model' in subject ? optimization.usual : optimization.none;
  host.calls.do('SetSessionGraphOptimizationLevel', options, level);
  if ('model' in subject) return host.openModel(options, { path: ortPath(subject.model) });
  const model = modelAround(readFileSync(subject.nodeFile), subject, inputs);
  const bytes = libc.allocate(model.length);
  try {
    copyIn(bytes, model);
    return host.openModel(options, { bytes, length: model.length });
  } finally {
    libc.free(bytes);
  }
}

export class Session {
  readonly outputNames: string[];
  private readonly session: Pointer;
  private readonly names: { inputs: Pointer; outputs: Pointer };
  /** Where `run` puts its values, so that it allocates nothing. */
  private readonly slots: { inputs: Pointer; outputs: Pointer };
  /** Takes the start of the runtime's arena. A write before an output would hit malloc's records there. */
  private readonly padding: { arena: Pointer; block: Pointer };

  constructor(
    private readonly bench: Bench,
    inputs: Sources,
  ) {
    const { host, values } = bench.shop;
    bench.begin('create');
    this.session = open(bench, inputs);
    const arena = host.calls.make('CreateAllocator', this.session, values.memory);
    this.padding = { arena, block: host.calls.make('AllocatorAlloc', arena, paddingBytes) };
    this.outputNames = outputNamesOf(host.calls, values, this.session);
    const inputNames = bench.order.subject.inputNames.filter((_, index) => inputs[index]);
    const table = (names: string[]) => pointerTable([...names.map(cString), 0n]);
    const slots = (names: string[]) => raw.allocate((names.length + 1) * pointerSize);
    this.names = { inputs: table(inputNames), outputs: table(this.outputNames) };
    this.slots = { inputs: slots(inputNames), outputs: slots(this.outputNames) };
  }

  inferred(output: number): TensorLayout | undefined {
    const { host, values } = this.bench.shop;
    return inferredLayout(host.calls, values, this.session, output);
  }

  /** The arguments of OrtApi::Run, given the addresses of its two lists of values. */
  argumentsOfRun(inputs: Pointer, inputCount: number, outputs: Pointer): Pointer[] {
    const { session, names, outputNames } = this;
    const [given, wanted] = [BigInt(inputCount), BigInt(outputNames.length)];
    return [session, 0n, names.inputs, inputs, given, names.outputs, wanted, outputs];
  }

  /** The runtime makes each output for which `outputs` has no value. */
  run(inputs: Pointer[], outputs: Pointer[] = []): { results: Pointer[]; microseconds: number } {
    const { slots, outputNames } = this;
    copyIn(slots.inputs, wordBytes(inputs));
    copyIn(slots.outputs, wordBytes(outputNames.map((_, index) => outputs[index] ?? 0n)));
    const given = this.argumentsOfRun(slots.inputs, inputs.length, slots.outputs);
    const start = performance.now();
    this.bench.shop.host.calls.do('Run', ...given);
    const microseconds = (performance.now() - start) * 1000;
    return { results: readWords(slots.outputs, outputNames.length), microseconds };
  }

  release(): void {
    this.bench.begin('release');
    const { calls } = this.bench.shop.host;
    calls.do('AllocatorFree', this.padding.arena, this.padding.block);
    calls.release('ReleaseAllocator', this.padding.arena);
    calls.release('ReleaseSession', this.session);
  }
}

export function withSession<T>(bench: Bench, inputs: Sources, work: (session: Session) => T): T {
  const session = new Session(bench, inputs);
  try {
    return work(session);
  } finally {
    session.release();
  }
}
