// Whether a result depends on an earlier run, or on one at the same time.
import type { ChangedElement, StatePattern } from '../../../data/kernel';
import { firstChange } from './differences';
import type { Fenced } from './fenced';
import { Race } from './race';
import { unlessRefused } from './refusals';
import { withRun } from './run';
import type { Snapshot } from './run';
import { isOrderly, isSameSeries, runSeries } from './series';
import { withSession } from './session';
import type { Session } from './session';
import type { Sources } from './sources';

/** How often a difference must come again before it is believed. */
const confirmations = 2;

export interface StateTrial {
  fenced: Fenced;
  /** Of the same shapes. Absent where they would take too much memory. */
  others?: Sources;
  microseconds: number;
  /** Whether it is known to set every element, so that one output can take several runs. */
  isWhole?: boolean;
  /** How the very first run differed from a later one. It cannot be tried again in this process. */
  firstRunChange?: ChangedElement;
}

const inSession = <T>({ bench, inputs }: Fenced, work: (session: Session) => T) =>
  withSession(bench, inputs, work);

function report(fenced: Fenced, change: ChangedElement, pattern: StatePattern | 'race'): void {
  const frames = inSession(fenced, (session) => {
    // State may add nothing in a session's first run.
    fenced.result(session);
    return fenced.writerOf(session, change);
  });
  const kind =
    pattern === 'race' ? ({ kind: 'race' } as const) : ({ kind: 'state', pattern } as const);
  fenced.bench.see({ ...kind, ...change, frames });
}

/** Whether runs on the same inputs give one result. If not, it reports why. */
function isSteady(fenced: Fenced): boolean {
  const { bench } = fenced;
  const series = () => inSession(fenced, (session) => runSeries(() => fenced.result(session)));
  const first = series();
  if (!first.change) return true;

  const second = series();
  const repeats = isSameSeries(first, second);
  const soundsRandom = bench.node?.soundsRandom ?? false;
  if (isOrderly(first) && isOrderly(second)) report(fenced, first.change, 'earlier-runs');
  else if (repeats && !soundsRandom) report(fenced, first.change, 'unclear');
  else {
    bench.gap('Its results are random, so state and two runs at once were not checked.');
    return false;
  }
  bench.gap('Two runs at once were not checked, since its results differ without that.');
  return false;
}

/** Whether the operator takes them. */
function runOthers({ bench }: Fenced, session: Session, others: Sources): boolean {
  const time = bench.during({ hasOtherValues: true }, () =>
    unlessRefused(() =>
      withRun(bench, others, { placement: 'roomy' }, (run) => run.perform(session)),
    ),
  );
  return time !== undefined;
}

/** Reports a change that is not chance. Gives whether the checks should go on. */
function confirm(
  fenced: Fenced,
  attempt: () => ChangedElement | undefined,
  pattern: StatePattern | 'race',
): boolean {
  const change = attempt();
  if (!change) return true;
  if (!fenced.bench.during({ check: 'state' }, () => isSteady(fenced))) return false;
  const comesAgain = Array.from({ length: confirmations }).every(attempt);
  fenced.bench.during({ check: 'state' }, () =>
    report(fenced, change, comesAgain ? pattern : 'unclear'),
  );
  return false;
}

function checkRace(trial: StateTrial, others: Sources, alone: Snapshot): boolean {
  const { fenced, microseconds, isWhole } = trial;
  const { guard } = fenced.bench.shop;
  if (!guard) return false;
  const race = new Race(guard, fenced, microseconds);
  const changeIn = (result?: Snapshot) => result && firstChange(alone, result);
  return (
    confirm(fenced, () => changeIn(race.heldResult(others)), 'race') &&
    (!isWhole || confirm(fenced, () => changeIn(race.secondResult()), 'race'))
  );
}

/** Gives whether it got as far as two runs at once, and they agreed. */
export function checkState(trial: StateTrial): boolean {
  const { fenced, others, firstRunChange } = trial;
  const { bench } = fenced;
  const [alone, differs] = inSession(fenced, (session) => {
    const first = fenced.result(session);
    return [first, [1, 2].some(() => firstChange(first, fenced.result(session)))] as const;
  });
  if ((differs || firstRunChange) && !isSteady(fenced)) return false;
  if (firstRunChange && !bench.node?.soundsRandom) report(fenced, firstRunChange, 'unclear');
  if (!others) return false;

  let takesOthers = true as boolean;
  // Other inputs come first, for a kernel that keeps what it first saw, and then again between two runs.
  const afterOthers = () =>
    inSession(fenced, (session) => {
      const attempt = () => {
        takesOthers &&= runOthers(fenced, session, others);
        return firstChange(alone, fenced.result(session));
      };
      return attempt() ?? attempt();
    });
  if (!confirm(fenced, afterOthers, 'earlier-inputs')) {
    bench.gap('Two runs at once were not checked, since its results differ without that.');
    return false;
  }
  if (!takesOthers)
    bench.gap(
      'It refused other values, so state and two runs at once were checked only on the same ones.',
    );
  return checkRace(trial, takesOthers ? others : fenced.inputs, alone);
}
