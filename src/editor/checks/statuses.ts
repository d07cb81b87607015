// How a check or a run ended, in words and as an icon.
import type { Finding } from '../../data/finding';
import type { RunStatus } from '../../data/run';
import type { Row } from '../libraries/row';

interface Ended {
  status: RunStatus;
}

/** From the worst. */
export const looks: Record<RunStatus, Pick<Row, 'icon' | 'tone'>> = {
  crashed: { icon: 'error', tone: 'error' },
  'timed-out': { icon: 'watch', tone: 'error' },
  failed: { icon: 'error', tone: 'error' },
  skipped: { icon: 'debug-step-over' },
  passed: { icon: 'pass', tone: 'passed' },
};
const statuses = Object.keys(looks) as RunStatus[];

export const inWords = (status: RunStatus) => status.replace('-', ' ');

export const wentWrong = ({ status }: Ended) => status !== 'passed' && status !== 'skipped';

export function worstLook(all: Ended[]) {
  const worst = statuses.find((status) => all.some((each) => each.status === status));
  return worst && looks[worst];
}

/** Such as `1 failed, 4 passed`. */
export function tallyOf(all: Ended[]): string {
  return statuses
    .flatMap((status) => {
      const count = all.filter((each) => each.status === status).length;
      return count > 0 ? `${count} ${inWords(status)}` : [];
    })
    .join(', ');
}

/** The finding to go to: a fault before a hint, and one with a line before one without. */
export function leadingFinding(findings: Finding[]): Finding | undefined {
  const faults = findings.filter(({ severity }) => severity !== 'info');
  const among = faults.length > 0 ? faults : findings;
  return among.find(({ location }) => location.line) ?? among[0];
}

/** Opens that finding's line, or its rule's page if it has none. */
export function clickFor(findings: Finding[]): Row['click'] {
  const finding = leadingFinding(findings);
  if (!finding) return undefined;
  return finding.location.line
    ? { command: 'opvet.openLocation', argument: finding.location }
    : { command: 'opvet.explainRule', argument: finding.rule };
}
