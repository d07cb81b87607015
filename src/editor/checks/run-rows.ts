// The row of each operator that Check Lifecycle ran, or could not run.
import { qualifiedName } from '../../data/operator';
import type { RunResult } from '../../data/run';
import type { Entry } from '../libraries/entry';
import type { Row } from '../libraries/row';
import { clickFor, inWords, looks, tallyOf, wentWrong, worstLook } from './statuses';

/** More rows than this would bury the other libraries, unless one of them has a fault. */
const longestOpenList = 12;

export function inputsText({ case: name, inputsFrom, status }: RunResult): string | undefined {
  if (name !== undefined) return `"${name}"`;
  if (status === 'skipped') return undefined;
  return inputsFrom === 'model' ? 'inputs from a model' : 'guessed inputs';
}

function runRow(run: RunResult, { path, inspection }: Entry): Row {
  const { operator: label, status, reason, findings } = run;
  const operator = inspection?.library.operators.find((each) => qualifiedName(each) === label);
  return {
    label,
    // A fault is told by its finding's row.
    description: [inWords(status), inputsText(run), !wentWrong(run) && reason]
      .filter(Boolean)
      .join(' · '),
    ...looks[status],
    tooltip: { title: `${label}: ${inWords(status)}`, paragraphs: reason ? [reason] : [] },
    click: clickFor(findings),
    ...(operator && { menu: 'operator', operator: { library: path, id: operator.id } }),
  };
}

export function runRows(entry: Entry): Row[] {
  const runs = entry.checks?.progress ? [] : (entry.checks?.checked?.runs ?? []);
  if (runs.length === 0) return [];
  return [
    {
      label: 'Operator runs',
      description: tallyOf(runs),
      ...worstLook(runs),
      collapsed: runs.length > longestOpenList && !runs.some(wentWrong),
      children: runs.map((run) => runRow(run, entry)),
    },
  ];
}
