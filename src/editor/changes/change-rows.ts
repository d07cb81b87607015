// The rows for what a build changed, and the marks on its operators.
import path from 'node:path';
import { predicateOf } from '../../data/change';
import type { Change } from '../../data/change';
import { byHarm, changeCounts } from '../../report/diff-text';
import type { Row } from '../libraries/row';
import type { LibraryChanges } from './baselines';

type Look = Pick<Row, 'icon' | 'tone'>;

const looks: Record<Change['change'], Look> = {
  added: { icon: 'diff-added', tone: 'added' },
  removed: { icon: 'diff-removed', tone: 'changed' },
  changed: { icon: 'diff-modified', tone: 'changed' },
};

const lookOf = ({ change, breaking }: Change): Look => ({
  ...looks[change],
  ...(breaking && { tone: 'error' }),
});

const longestOpenList = 50;

function changeRow(change: Change): Row {
  const { operator, breaking, message } = change;
  return {
    label: operator,
    description: (breaking ? 'breaking: ' : '') + predicateOf(change).replace(/\.$/, ''),
    ...lookOf(change),
    tooltip: { title: breaking ? 'A breaking change' : 'A harmless change', paragraphs: [message] },
    click: breaking ? { command: 'opvet.explainRule', argument: 'breaking-change' } : undefined,
  };
}

/** A rebuild that changes nothing gets no row. A comparison that was asked for always has an answer. */
export function changeRows(library: string, compared?: LibraryChanges): Row[] {
  if (!compared || (compared.changes.length === 0 && compared.chosen === undefined)) return [];
  const { changes, skipped, chosen } = compared;
  const isBreaking = changes.some(({ breaking }) => breaking);
  const counts = changeCounts(changes) || (skipped.length > 0 ? 'none seen' : 'none');
  const since = chosen === undefined ? 'in the last rebuild' : `from ${path.basename(chosen)}`;
  return [
    {
      label: `Changes ${since}`,
      description: counts.replace(/ changes?/g, ''),
      icon: 'git-compare',
      tone: isBreaking ? 'error' : undefined,
      tooltip: { title: `Compared with ${chosen ?? 'the build before'}`, paragraphs: [counts] },
      menu: chosen === undefined ? undefined : 'comparison',
      comparison: library,
      collapsed: changes.length > longestOpenList,
      children: [
        ...byHarm(changes).map(changeRow),
        ...skipped.map(({ reason }) => ({ label: reason, icon: 'info' })),
      ],
    },
  ];
}

/** By an operator's full name. */
export type OperatorMarks = Map<string, { look: Look; messages: string[] }>;

/** An operator that is still there has changed, whatever became of an overload. */
export function operatorMarks(compared?: LibraryChanges): OperatorMarks {
  const marks: OperatorMarks = new Map();
  for (const change of byHarm(compared?.changes ?? []).filter(
    ({ subject }) => subject === 'operator',
  )) {
    const look = lookOf(change.about === 'added' ? change : { ...change, change: 'changed' });
    const mark = marks.get(change.operator) ?? { look, messages: [] };
    marks.set(change.operator, mark);
    mark.messages.push(change.message);
  }
  return marks;
}
