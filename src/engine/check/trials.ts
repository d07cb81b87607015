// What the lifecycle checks run: inputs that an operator was found to take.
import { ranToItsEnd } from '../../data/check';
import type { CheckName, OperatorsRun } from '../../data/check';
import type { Operator } from '../../data/operator';
import type { Trial } from '../../data/probe';
import type { RunResult } from '../../data/run';
import type { Runner } from '../../runtimes/runner';
import type { MadeRun } from './planned-runs';

interface TimedTrial extends Trial {
  /** What one run takes. */
  seconds?: number;
}

const mostForOperator = 4;
/** The memory check runs an operator at least this often, and the other checks once. */
const memoryRuns = 40;
const slowestForMemory = 0.25;

export class Trials {
  /** Why an operator that has run is left out, by its index. */
  private readonly excuses = new Map<number, string>();

  /** `total` counts the operators, also those with no trial. */
  constructor(
    private readonly all: TimedTrial[],
    private readonly total = all.length,
  ) {}

  private excuseFor(check: CheckName, { operator, input, seconds = 0 }: TimedTrial) {
    if (input === undefined) return 'its inputs are too large to repeat';
    if (check === 'memory' && seconds > slowestForMemory) return 'it is too slow to repeat';
    return this.excuses.get(operator);
  }

  for(check: CheckName): TimedTrial[] {
    return this.all.filter((trial) => this.excuseFor(check, trial) === undefined);
  }

  /** What a check's deadline must allow for the runs themselves, on a busy machine. */
  extraSeconds(check: CheckName): number {
    const once = this.for(check).reduce((sum, { seconds = 0 }) => sum + seconds, 0);
    return Math.floor(2 * once * (check === 'memory' ? memoryRuns : 1));
  }

  excuse(operator: number, why: string): void {
    if (!this.excuses.has(operator)) this.excuses.set(operator, why);
  }

  account(check: CheckName): OperatorsRun {
    const ran = new Set(this.for(check).map(({ operator }) => operator));
    const leftOut = new Map<number, OperatorsRun['leftOut'][number]>();
    for (const trial of this.all.filter(({ operator }) => !ran.has(operator)))
      leftOut.set(trial.operator, { name: trial.name, why: this.excuseFor(check, trial) ?? '' });
    return { ran: ran.size, total: this.total, leftOut: [...leftOut.values()] };
  }
}

/** A kernel that crashes or damages memory would do so in each check, and hide the other operators. */
function isSafeToRepeat(result: RunResult): boolean {
  const harms = result.findings.some(
    ({ rule, severity }) => severity !== 'info' && ['kernel-memory', 'plugin-crash'].includes(rule),
  );
  // Only its run had a margin behind each block to take such a write.
  const overruns = result.findings.some(({ key }) => key.endsWith(':overrun'));
  return ranToItsEnd(result) && !overruns && !(harms && result.isSuspect);
}

export function trialsOf(runs: MadeRun[], operators: Operator[], runner: Runner): Trials {
  const indices = new Map(operators.map((operator, index) => [operator, index]));
  const counts = new Map<Operator, number>();
  const trials = runs.flatMap(({ operator, request, result }): TimedTrial[] => {
    const count = counts.get(operator) ?? 0;
    if (!request || !isSafeToRepeat(result) || count === mostForOperator) return [];
    const input = runner.trialInput({ subject: request.subject, inputs: result.inputs });
    if (input !== undefined) counts.set(operator, count + 1);
    const seconds = (result.microseconds ?? 0) / 1e6;
    const { name } = operator;
    const isValid = !result.isSuspect;
    return [{ operator: indices.get(operator) ?? 0, name, isValid, input, seconds }];
  });
  return new Trials(trials, operators.length);
}
