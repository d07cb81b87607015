// One run for a debugger to stop in.
import { writeSync } from 'node:fs';
import { ownPartOf, RuntimeRefusal } from '../calls';
import type { Bench } from './bench';
import { allKernels } from './find-kernel';
import { withRun } from './run';
import { withSession } from './session';
import type { Sources } from './sources';

const standardError = 2;

function announceKernels({ kernel, shop: { guard } }: Bench): void {
  if (!guard) return;
  for (const each of kernel ? [kernel] : allKernels(guard)) if (each) guard.announceKernel(each);
  guard.announceKernel(0n);
}

/** The inputs end at a fence and cannot be written, so that the debugger stops at such a fault. */
export function runDebugged(bench: Bench, inputs: Sources): void {
  try {
    withSession(bench, inputs, (session) =>
      withRun(bench, inputs, { placement: 'aligned-end' }, (run) => {
        announceKernels(bench);
        run.perform(session);
      }),
    );
  } catch (error) {
    if (!(error instanceof RuntimeRefusal)) throw error;
    writeSync(standardError, `The run was refused: ${ownPartOf(error)}\n`);
  }
}
