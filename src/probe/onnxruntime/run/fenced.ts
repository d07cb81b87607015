// Runs on one set of inputs, with fenced tensors and outputs that Opvet supplies.
import type { Frame } from '../../../data/incident';
import { countOfElements } from '../../../data/kernel';
import { bytesPerElement } from '../../../tensors/elements';
import type { Bench } from './bench';
import { withRun } from './run';
import type { Layouts, Run, RunPlan, Snapshot } from './run';
import type { Session } from './session';
import type { Sources } from './sources';

export const usualFill = 0xaa;

export class Fenced {
  constructor(
    readonly bench: Bench,
    readonly inputs: Sources,
    /** Those to supply. The runtime makes the others. */
    readonly outputs: Layouts,
  ) {}

  withoutOutputs(): Fenced {
    return new Fenced(this.bench, this.inputs, []);
  }

  /** `work` performs the run. */
  lend<T>(changes: Partial<RunPlan>, work: (run: Run) => T): T {
    const placement = this.bench.order.needsAlignment ? 'aligned-end' : 'end';
    const plan = { placement, outputs: this.outputs, fill: usualFill, ...changes } as const;
    return withRun(this.bench, this.inputs, plan, work);
  }

  result(session: Session, fill = usualFill): Snapshot {
    return this.lend({ fill }, (run) => {
      run.perform(session);
      return run.snapshot();
    });
  }

  /** Runs again, to find the code that last writes an element. */
  writerOf(session: Session, { output, element }: { output: number; element: number }): Frame[] {
    const { guard } = this.bench.shop;
    if (!guard) return [];
    return this.lend({}, (run) => {
      const block = run.outputBlocks[output];
      if (!block || element === countOfElements) return [];
      const size = bytesPerElement(block.layout.type);
      guard.traceElement(block.data + BigInt(Math.floor(element * size)), Math.ceil(size));
      try {
        run.perform(session);
      } catch (error) {
        guard.endTrace();
        throw error;
      }
      return guard.endTrace();
    });
  }
}
