// The account of which operators the checks could run.
import type { Trial } from '../../data/probe';
import type { PlannedTrial } from '../../runtimes/host';

const mostNamed = 5;

export class Trials {
  private readonly all: Trial[] = [];
  /** Why each operator that is not run is not, by its index. */
  private readonly excuses = new Map<number, string>();

  constructor(private readonly planned: PlannedTrial[]) {
    for (const [operator, trial] of planned.entries()) {
      if ('excuse' in trial) this.excuse(operator, trial.excuse);
      else this.all.push({ operator, ...trial });
    }
  }

  get remaining(): Trial[] {
    return this.all.filter(({ operator }) => !this.excuses.has(operator));
  }

  get wereAllExcused(): boolean {
    return this.excuses.size > 0 && this.remaining.length === 0;
  }

  noteRun(operator: number): void {
    const trial = this.all.find((each) => each.operator === operator);
    if (trial) trial.isValid = true;
  }

  excuse(operator: number, why: string): void {
    if (!this.excuses.has(operator)) this.excuses.set(operator, why);
  }

  /** For example "Ran 2 of 3 operators. Not exercised: Blur (it needs CUDAExecutionProvider)." */
  account(): string {
    const operators = this.planned;
    const ran = `Ran ${this.remaining.length} of ${operators.length} operator${operators.length === 1 ? '' : 's'}.`;
    if (this.excuses.size === 0) return ran;
    const named = [...this.excuses]
      .slice(0, mostNamed)
      .map(([index, why]) => `${operators[index]?.name ?? ''} (${why})`);
    const more = this.excuses.size > mostNamed ? `, and ${this.excuses.size - mostNamed} more` : '';
    return `${ran} Not exercised: ${named.join(', ')}${more}.`;
  }
}
