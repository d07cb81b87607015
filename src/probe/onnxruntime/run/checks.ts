// The order of the checks on one set of inputs.
import { gapOfStrings } from '../../../data/kernel';
import { elementCount } from '../../../data/tensor';
import { record } from '../../journal';
import { ownPartOf } from '../calls';
import type { Bench } from './bench';
import { checkBounds } from './bounds';
import { firstChange } from './differences';
import { Fenced } from './fenced';
import { reportOutputs, runWarm } from './plain-run';
import { escapedThrow, unlessRefused } from './refusals';
import { mostCompared, withRun } from './run';
import { withSession } from './session';
import { checkNegatives } from './signs';
import { checkSizes } from './sizes';
import { largeBytes, totalBytes } from './sources';
import type { Sources } from './sources';
import { checkState } from './state';
import { bytesForRace, withOtherValues } from './variants';

/** The checks of state take a dozen runs, and up to a hundred once they see a difference. */
const slowMilliseconds = 2000;

/** Does `work` on inputs that the operator has taken before. */
const again = <T>(bench: Bench, work: () => T) =>
  unlessRefused(work, (refusal) =>
    bench.see({
      kind: 'later-refusal',
      text: ownPartOf(refusal),
      frames: escapedThrow(bench, refusal),
    }),
  );

function runPlainly(bench: Bench, inputs: Sources) {
  const { guard } = bench.shop;
  const start = performance.now();
  return withSession(bench, inputs, (session) =>
    withRun(bench, inputs, { placement: 'roomy' }, (run) => {
      guard?.noteCalls(1);
      const first = run.perform(session);
      guard?.noteCalls(0);
      const milliseconds = performance.now() - start;
      const outputs = reportOutputs(bench, session, run);
      run.lookForWrites();

      const snapshot = run.snapshot();
      const warm = bench.during({ check: 'time' }, () =>
        again(bench, () => runWarm(bench, session, run, first)),
      );
      if (!warm) return undefined;
      record({ type: 'run-time', microseconds: warm.microseconds });
      return {
        ...warm,
        outputs,
        milliseconds,
        firstRunChange: run.hasChangedInputs() ? undefined : firstChange(snapshot, run.snapshot()),
      };
    }),
  );
}

type Plain = NonNullable<ReturnType<typeof runPlainly>>;

function noteLimits(bench: Bench, inputs: Sources, { outputs }: Plain): void {
  if (!bench.shop.guard)
    bench.gap('Reads outside a tensor and two runs at once are checked only on Linux.');
  if ([...inputs, ...outputs].some((each) => each?.type === 'string')) bench.gap(gapOfStrings);
  if (!bench.node)
    bench.gap(
      "Only the model's own inputs and outputs were checked, at the sizes given, and not shape inference.",
    );
}

/** Gives whether two runs at once were tried, and agreed. */
function checkGiven(bench: Bench, inputs: Sources, plain: Plain): boolean {
  const { outputs, steady, microseconds } = plain;
  const fenced = new Fenced(bench, inputs, steady);
  noteLimits(bench, inputs, plain);
  const coverage = bench.during({ check: 'bounds' }, () =>
    withSession(bench, inputs, (session) => again(bench, () => checkBounds(fenced, session))),
  );
  if (!coverage) return false;
  if (coverage === 'unfenced' || outputs.some((output, index) => output && !steady[index]))
    bench.gap(
      "An output's shape is not the same in each run, or not the inferred one, so its bounds and elements were not checked.",
    );
  if (plain.milliseconds > slowMilliseconds && microseconds > slowMilliseconds * 100) {
    bench.gap('It is slow, so state and two runs at once were not checked.');
    return false;
  }

  const isLarge =
    totalBytes([...inputs, ...outputs]) > 2 * largeBytes || totalBytes(inputs) > largeBytes;
  if (isLarge)
    bench.gap('Its tensors are large, so other values and two runs at once were not tried.');
  if (outputs.some((output) => output && elementCount(output.shape) > mostCompared))
    bench.gap('Only the first million elements of an output were compared between runs.');
  const others = isLarge ? undefined : withOtherValues(inputs);
  if (!others && !isLarge && inputs.some(Boolean))
    bench.gap(
      'Its inputs have no values that Opvet can safely change, so state and two runs at once were checked only on the same ones.',
    );
  const trial = {
    fenced: coverage === 'unfenced' ? fenced.withoutOutputs() : fenced,
    others: isLarge ? undefined : (others ?? inputs),
    microseconds,
    isWhole: coverage === 'whole',
    firstRunChange: coverage === 'whole' ? plain.firstRunChange : undefined,
  };
  const agrees = bench.during({ check: 'state' }, () => again(bench, () => checkState(trial)));
  if (agrees && trial.isWhole) checkNegatives(fenced, plain.milliseconds);
  return agrees ?? false;
}

/** Gives whether the operator took the inputs. */
export function checkInputs(bench: Bench, inputs: Sources): boolean {
  let isRefused = false as boolean;
  bench.shop.guard?.framesOfThrow();
  const plain = unlessRefused(
    () => runPlainly(bench, inputs),
    (refusal) => {
      isRefused = true;
      record({
        type: 'run-refused',
        text: ownPartOf(refusal),
        doing: bench.lastAsked,
        thrownAt: escapedThrow(bench, refusal),
      });
    },
  );
  if (plain && !bench.order.isPlain) {
    const { milliseconds, outputs, steady } = plain;
    const agrees = checkGiven(bench, inputs, plain);
    checkSizes(bench, inputs, {
      milliseconds,
      supplied: steady.map((layout, index) => layout !== undefined || !outputs[index]),
      racesAgain: agrees && outputs.some((output) => output && totalBytes([output]) < bytesForRace),
    });
  }
  return !isRefused;
}
