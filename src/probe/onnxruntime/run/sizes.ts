// Runs an operator on awkward sizes. To refuse one is a right answer to it.
import { record } from '../../journal';
import { ownPartOf } from '../calls';
import type { Bench } from './bench';
import { checkBounds } from './bounds';
import { firstChange } from './differences';
import { Fenced } from './fenced';
import { reportOutputs } from './plain-run';
import { escapedThrow, unlessRefused } from './refusals';
import { withRun } from './run';
import { withSession } from './session';
import type { Session } from './session';
import { largeBytes, totalBytes } from './sources';
import type { Sources } from './sources';
import { checkState } from './state';
import { awkwardSizes, resizedTo, withOtherLastValue, withOtherValues } from './variants';
import type { AwkwardSize } from './variants';

/** A made-up size may send a kernel into a loop, which should not cost the whole timeout. */
const deadline = { seconds: 5, timesOneRun: 50 };
const tooLarge = 'Some awkward sizes were too large to try.';

/** What the given inputs have shown. A child that takes over after a crash does not know it. */
interface Known {
  milliseconds?: number;
  /** For each output, whether its shape can be known before a run. */
  supplied?: boolean[];
  /** Whether they were too small to be sure of two runs at once. */
  racesAgain?: boolean;
}

function runResized(bench: Bench, inputs: Sources, session: Session, { supplied }: Known) {
  const { guard } = bench.shop;
  return withRun(bench, inputs, { placement: 'roomy' }, (run) => {
    guard?.noteCalls(1);
    try {
      const microseconds = run.perform(session);
      const outputs = reportOutputs(bench, session, run).map((output, index) =>
        supplied?.[index] === false ? undefined : output,
      );
      const isSmall = totalBytes(run.layouts()) <= largeBytes;
      if (!isSmall) bench.gap(tooLarge);
      return isSmall ? { fenced: new Fenced(bench, inputs, outputs), microseconds } : undefined;
    } finally {
      guard?.noteCalls(0);
    }
  });
}

/** A kernel that takes the last size to be fixed does not reach the end of a larger tensor. */
function usesLastElement(fenced: Fenced, session: Session): boolean {
  const { bench, inputs } = fenced;
  const changed = new Fenced(bench, withOtherLastValue(inputs), []);
  return bench.during({ check: 'state' }, () => {
    const usual = fenced.result(session);
    return firstChange(usual, changed.result(session)) !== undefined;
  });
}

/** Gives whether it shows that the last size may be made smaller. */
function checkSize(
  bench: Bench,
  inputs: Sources,
  kind: AwkwardSize['kind'],
  known: Known,
): boolean {
  if (kind === 'long') {
    const trial = withSession(bench, inputs, (session) =>
      runResized(bench, inputs, session, known),
    );
    if (trial)
      bench.during({ check: 'state' }, () =>
        checkState({ ...trial, others: withOtherValues(inputs) }),
      );
    return false;
  }
  return withSession(bench, inputs, (session) => {
    const fenced = runResized(bench, inputs, session, known)?.fenced;
    if (!fenced) return false;
    const coverage = bench.during({ check: 'bounds' }, () => checkBounds(fenced, session));
    return kind === 'odd' && coverage === 'whole' && usesLastElement(fenced, session);
  });
}

export function secondsForMadeUp({ setting }: Bench, milliseconds = 0): number {
  const extra = Math.ceil((deadline.timesOneRun * milliseconds) / 1000);
  return Math.min(setting.seconds, deadline.seconds + extra);
}

export function checkSizes(bench: Bench, given: Sources, known: Known = {}): void {
  const { order } = bench;
  if (!order.mayResize) return;
  const seconds = secondsForMadeUp(bench, known.milliseconds);
  const sizes = awkwardSizes(given);
  if (sizes.length === 0 && given.some(Boolean))
    bench.gap('Its inputs are too small to make awkward sizes from.');
  let mayNarrow = false as boolean;
  for (const [size, { kind, shapes }] of sizes.entries()) {
    const isWanted = kind === 'narrow' ? mayNarrow : kind !== 'long' || known.racesAgain;
    if (size < (order.sizesDone ?? 0) || !isWanted) continue;
    const layouts = given.map((input, index) => input && { ...input, shape: shapes[index] ?? [] });
    if (totalBytes(layouts) > largeBytes) {
      bench.gap(tooLarge);
      continue;
    }
    const inputs = resizedTo(given, shapes);
    bench.shop.guard?.framesOfThrow();
    bench.during({ resized: { size, shapes }, seconds }, () =>
      unlessRefused(
        () => {
          if (checkSize(bench, inputs, kind, known)) mayNarrow = true;
        },
        (refusal) => {
          const thrownAt = escapedThrow(bench, refusal);
          if (thrownAt)
            record({
              type: 'run-refused',
              text: ownPartOf(refusal),
              doing: bench.lastAsked,
              thrownAt,
            });
        },
      ),
    );
  }
}
