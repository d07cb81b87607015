// Runs an operator that works element by element on negative values. Seeded values have none, and
// such a kernel often has a branch for them.
import { checkBounds } from './bounds';
import { Fenced } from './fenced';
import { unlessRefused } from './refusals';
import { withRun } from './run';
import { withSession } from './session';
import { secondsForMadeUp } from './sizes';
import { withNegatives } from './variants';

export function checkNegatives(
  { bench, inputs: given, outputs }: Fenced,
  milliseconds: number,
): void {
  const shape = given[0]?.shape.join();
  const keepsShape = outputs.every((output) => output && output.shape.join() === shape);
  const inputs = bench.node && keepsShape ? withNegatives(given) : undefined;
  if (!inputs) return;
  const seconds = secondsForMadeUp(bench, milliseconds);
  bench.during({ check: 'bounds', hasOtherValues: true, hasNegatives: true, seconds }, () =>
    unlessRefused(() =>
      withSession(bench, inputs, (session) => {
        // Other values may give outputs of other shapes.
        const layouts = withRun(bench, inputs, { placement: 'roomy' }, (run) => {
          run.perform(session);
          return run.layouts();
        });
        checkBounds(new Fenced(bench, inputs, layouts), session);
      }),
    ),
  );
}
