// The lifecycle checks under a library's row.
import { checkTitles } from '../../data/check';
import type { CheckName, CheckResult } from '../../data/check';
import { checkNamesOf } from '../../engine';
import { isForeign } from '../libraries/entry';
import type { Entry } from '../libraries/entry';
import type { Row } from '../libraries/row';
import { isChecking } from './check-state';
import { clickFor, inWords, looks, tallyOf, wentWrong, worstLook } from './statuses';

const spinning = { icon: 'loading~spin' };

export function checksOf(entry: Entry): CheckName[] {
  const { inspection } = entry;
  return inspection && !isForeign(entry) ? checkNamesOf(inspection.library.kind) : [];
}

export function checkRows(entry: Entry): Row[] {
  const results = entry.checks?.progress ?? entry.checks?.checked?.results;
  if (!results) return [];
  const ended = results.map(({ check }) => check);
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
      description: running ? `${results.length} of ${children.length}…` : tallyOf(ended),
      ...((!running && worstLook(ended)) || spinning),
      children,
    },
  ];
}

function checkRow(name: CheckName, result: CheckResult | undefined): Row {
  const label = checkTitles[name];
  if (!result) return { label, ...spinning };
  const { status, reason } = result.check;
  return {
    label,
    // A fault is told by its finding's row.
    description: [inWords(status), !wentWrong(result.check) && reason].filter(Boolean).join(' · '),
    ...looks[status],
    tooltip: { title: `${label}: ${inWords(status)}`, paragraphs: reason ? [reason] : [] },
    click: clickFor(result.findings),
  };
}
