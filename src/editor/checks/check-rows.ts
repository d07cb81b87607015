// The lifecycle checks under a library's row.
import { checkTitles } from '../../data/check';
import type { Check, CheckName, CheckResult } from '../../data/check';
import { checkNamesOf } from '../../engine';
import { isForeign } from '../libraries/entry';
import type { Entry } from '../libraries/entry';
import type { Row } from '../libraries/row';
import { isChecking } from './check-state';

/** From the worst. */
const looks: Record<Check['status'], Pick<Row, 'icon' | 'tone'>> = {
  crashed: { icon: 'error', tone: 'error' },
  'timed-out': { icon: 'watch', tone: 'error' },
  failed: { icon: 'error', tone: 'error' },
  skipped: { icon: 'debug-step-over' },
  passed: { icon: 'pass', tone: 'passed' },
};
const statuses = Object.keys(looks) as Check['status'][];
const spinning = { icon: 'loading~spin' };

const inWords = (status: Check['status']) => status.replace('-', ' ');

export function checksOf(entry: Entry): CheckName[] {
  const { inspection } = entry;
  return inspection && !isForeign(entry) ? checkNamesOf(inspection.library.kind) : [];
}

export function wentWrong({ check }: CheckResult): boolean {
  return check.status !== 'passed' && check.status !== 'skipped';
}

/** Such as `1 failed, 4 passed`. */
export function tallyOf(results: CheckResult[]): string {
  return statuses
    .flatMap((status) => {
      const count = results.filter(({ check }) => check.status === status).length;
      return count > 0 ? `${count} ${inWords(status)}` : [];
    })
    .join(', ');
}

export function checkRows(entry: Entry): Row[] {
  const results = entry.checks?.progress ?? entry.checks?.checked?.results;
  if (!results) return [];
  const worst = statuses.find((status) => results.some(({ check }) => check.status === status));
  const running = isChecking(entry);
  const children = checksOf(entry).map((name) =>
    checkRow(
      name,
      results.find(({ check }) => check.name === name),
    ),
  );
  return [
    {
      label: 'Lifecycle checks',
      description: running ? `${results.length} of ${children.length}…` : tallyOf(results),
      ...(running || !worst ? spinning : looks[worst]),
      children,
    },
  ];
}

function checkRow(name: CheckName, result: CheckResult | undefined): Row {
  const label = checkTitles[name];
  if (!result) return { label, ...spinning };
  const { status, reason } = result.check;
  const location = result.findings.find((finding) => finding.location.line)?.location;
  return {
    label,
    // A fault is told by its finding's row.
    description: [inWords(status), !wentWrong(result) && reason].filter(Boolean).join(' · '),
    ...looks[status],
    tooltip: { title: `${label}: ${inWords(status)}`, paragraphs: reason ? [reason] : [] },
    click: location && { command: 'opvet.openLocation', argument: location },
  };
}
