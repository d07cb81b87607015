// The order of the checks on one set of inputs.
import { elementCount } from '../../../data/tensor';
import { record } from '../../journal';
import { ownPartOf, RuntimeRefusal } from '../calls';
import type { Bench } from './bench';
import { checkBounds } from './bounds';
import { firstChange } from './differences';
import { Fenced } from './fenced';
import { reportOutputs, usualTime } from './plain-run';
import { mostCompared, withRun } from './run';
import { withSession } from './session';
import { largeBytes, totalBytes } from './sources';
import type { Sources } from './sources';
import { checkState } from './state';
import { awkwardShapes, resizedTo, withOtherValues } from './variants';

/** The checks of state take a dozen runs, and up to a hundred once they see a difference. */
const slowMilliseconds = 2000;
/** A made-up size may send a kernel into a loop, which should not cost the whole timeout. */
const resizedDeadline = { seconds: 5, timesOneRun: 50 };

/** The runtime's own exceptions start in the runtime, and a kernel only passes their status on. */
function escapedThrow({ shop: { guard, job } }: Bench, refusal: RuntimeRefusal) {
  const frames = guard?.framesOfThrow() ?? [];
  const thrower = frames.find(({ module }) => !/\/lib(stdc\+\+|c\+\+|asan)[^/]*$/.test(module));
  if (thrower && thrower.module !== job.host) return frames;
  return isUnknownException(refusal) ? [] : undefined;
}

/** What the runtime says of an exception that is no std::exception. */
const isUnknownException = ({ message }: RuntimeRefusal) => /unknown exception/i.test(message);

/** Gives undefined if the runtime or the operator refuses, which `onRefusal` is told. */
function unlessRefused<T>(
  work: () => T,
  onRefusal: (refusal: RuntimeRefusal) => void,
): T | undefined {
  try {
    return work();
  } catch (error) {
    if (!(error instanceof RuntimeRefusal)) throw error;
    onRefusal(error);
    return undefined;
  }
}

/** Does `work` on inputs that the operator has taken before. */
const again = <T>(bench: Bench, work: () => T) =>
  unlessRefused(work, (refusal) => bench.see({ kind: 'later-refusal', text: ownPartOf(refusal) }));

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
      const timed = bench.during({ check: 'time' }, () =>
        again(bench, () => usualTime(bench, session, run, first)),
      );
      if (timed === undefined) return undefined;
      record({ type: 'run-time', microseconds: timed });
      return {
        outputs,
        milliseconds,
        microseconds: timed,
        firstRunChange: run.hasChangedInputs() ? undefined : firstChange(snapshot, run.snapshot()),
      };
    }),
  );
}

type Plain = NonNullable<ReturnType<typeof runPlainly>>;

function noteLimits(bench: Bench, inputs: Sources, { outputs }: Plain): void {
  if (!bench.shop.guard)
    bench.gap('Reads outside a tensor and two runs at once are checked only on Linux.');
  if ([...inputs, ...outputs].some((each) => each?.type === 'string'))
    bench.gap('Strings are not checked for bounds or for unwritten elements.');
  if (!bench.node)
    bench.gap("Only the model's own inputs and outputs were checked, at the sizes given.");
}

function checkGiven(bench: Bench, inputs: Sources, plain: Plain): void {
  const fenced = new Fenced(bench, inputs, plain.outputs);
  noteLimits(bench, inputs, plain);
  const result = bench.during({ check: 'bounds' }, () =>
    withSession(bench, inputs, (session) => again(bench, () => checkBounds(fenced, session))),
  );
  if (result === 'unfenced')
    bench.gap(
      "The runtime took no output of the first run's shape, so the outputs, state and two runs at once were not checked.",
    );
  if (result === undefined || result === 'unfenced') return;
  if (plain.milliseconds > slowMilliseconds && plain.microseconds > slowMilliseconds * 100) {
    bench.gap('It is slow, so state and two runs at once were not checked.');
    return;
  }

  const isLarge =
    totalBytes([...inputs, ...plain.outputs]) > 2 * largeBytes || totalBytes(inputs) > largeBytes;
  if (isLarge)
    bench.gap('Its tensors are large, so other values and two runs at once were not tried.');
  if (plain.outputs.some((output) => output && elementCount(output.shape) > mostCompared))
    bench.gap('Only the first million elements of an output were compared between runs.');
  const trial = {
    fenced,
    others: isLarge ? undefined : withOtherValues(inputs),
    microseconds: plain.microseconds,
    firstRunChange: result === 'whole' ? plain.firstRunChange : undefined,
  };
  bench.during({ check: 'state' }, () => again(bench, () => checkState(trial)));
}

function checkResized(bench: Bench, inputs: Sources): void {
  const { guard } = bench.shop;
  withSession(bench, inputs, (session) => {
    const outputs = withRun(bench, inputs, { placement: 'roomy' }, (run) => {
      guard?.noteCalls(1);
      run.perform(session);
      return reportOutputs(bench, session, run);
    });
    guard?.noteCalls(0);
    if (totalBytes(outputs) <= largeBytes)
      bench.during({ check: 'bounds' }, () =>
        checkBounds(new Fenced(bench, inputs, outputs), session),
      );
  });
}

export function checkSizes(bench: Bench, inputs: Sources, milliseconds = 0): void {
  const { order, setting } = bench;
  if (!order.mayResize) return;
  const allowed =
    resizedDeadline.seconds + Math.ceil((resizedDeadline.timesOneRun * milliseconds) / 1000);
  const seconds = Math.min(setting.seconds, allowed);
  for (const [size, shapes] of awkwardShapes(inputs).entries()) {
    if (size < (order.sizesDone ?? 0)) continue;
    const layouts = inputs.map(
      (input, index) => input && { type: input.type, shape: shapes[index] ?? [] },
    );
    if (totalBytes(layouts) > largeBytes) {
      bench.gap('Some awkward sizes were too large to try.');
      continue;
    }
    bench.during({ resized: { size, shapes }, seconds }, () =>
      // To refuse a size is the right answer to it.
      unlessRefused(
        () => checkResized(bench, resizedTo(inputs, shapes)),
        (refusal) => {
          const frames = escapedThrow(bench, refusal);
          if (isUnknownException(refusal))
            bench.see({ kind: 'exception', text: ownPartOf(refusal), frames });
        },
      ),
    );
  }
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
  if (plain) {
    checkGiven(bench, inputs, plain);
    checkSizes(bench, inputs, plain.milliseconds);
  }
  return !isRefused;
}
