// A library's checks and runs on several runtimes, as one table.
import type { Finding } from '../data/finding';
import type { Library } from '../data/library';
import type { Report } from '../data/report';
import { libraryHeading } from './library-text';
import { plainLine } from './plain';
import { durationText, labelOf, labelStyles, reasonOf, titlesOf } from './run-text';
import { paint } from './style';
import type { Style, TextOptions } from './style';

interface Cell {
  title: string;
  text: string;
  style: Style;
  /** Why it did not pass, unless a finding says so. */
  reason?: string;
}

function cellsOf(library: string, runtime: string, report: Report): Cell[] {
  const isOwn = (row: { library: string; runtime?: string }) =>
    row.library === library && row.runtime === runtime;
  // A finding's message may have gained the names of its runtimes.
  const isShown = ({ key }: Pick<Finding, 'key'>) =>
    report.findings.some((each) => each.key === key);
  const runs = report.runs?.filter(isOwn) ?? [];
  const titles = titlesOf(runs);
  return [
    ...report.checks.filter(isOwn).map(({ name, status, reason, finding = '' }) => ({
      title: name,
      text: status,
      style: labelStyles[status],
      reason: status === 'passed' || isShown({ key: finding }) ? undefined : reason,
    })),
    ...runs.map((run, index) => {
      const label = labelOf(run, report.findings);
      const time = run.microseconds === undefined ? '' : ` ${durationText(run.microseconds)}`;
      return {
        title: titles[index]?.trimEnd() ?? '',
        text: label + time,
        style: labelStyles[label],
        reason: reasonOf(run, report.findings),
      };
    }),
  ];
}

/** By title. Two models may give an operator two runs of one title. */
function byRow(cells: Cell[]): Map<string, Cell> {
  const rows = new Map<string, Cell>();
  for (const cell of cells) {
    let title = cell.title;
    for (let repeat = 2; rows.has(title); repeat++) title = `${cell.title} (${repeat})`;
    rows.set(title, cell);
  }
  return rows;
}

/** Each reason once, with the rows and the runtimes that it holds for. */
function reasonLines(columns: { name: string; rows: Map<string, Cell> }[]): string[] {
  const reasons = new Map<string, { titles: Set<string>; names: Set<string> }>();
  for (const { name, rows } of columns)
    for (const [title, { reason }] of rows) {
      if (!reason) continue;
      const entry = reasons.get(reason) ?? { titles: new Set(), names: new Set() };
      reasons.set(reason, entry);
      entry.titles.add(title);
      entry.names.add(name);
    }
  return [...reasons].map(([reason, { titles, names }]) => {
    const where = names.size < columns.length ? ` on ${[...names].join(' and ')}` : '';
    return plainLine(`${[...titles].join(', ')}${where}: ${reason}`);
  });
}

export function runtimeTable(library: Library, report: Report, options: TextOptions): string[] {
  const columns = (report.runtimes ?? []).map(({ name }) => {
    const rows = byRow(cellsOf(library.path, name, report));
    const width = [...rows.values()].reduce(
      (most, { text }) => Math.max(most, text.length),
      name.length,
    );
    return { name, rows, width };
  });
  const titles = [...new Set(columns.flatMap(({ rows }) => [...rows.keys()]))];
  const titleWidth = titles.reduce((most, { length }) => Math.max(most, length), 0);
  const line = (title: string, cellOf: (column: (typeof columns)[number]) => [string, Style]) => {
    const cells = columns.map((column) => {
      const [text, style] = cellOf(column);
      return paint(text, style, options) + ' '.repeat(column.width - text.length);
    });
    return `  ${[title.padEnd(titleWidth), ...cells].join('  ')}`.trimEnd();
  };
  const table = titles.map((title) =>
    line(title, ({ rows }) => [rows.get(title)?.text ?? '-', rows.get(title)?.style ?? 'dim']),
  );
  const hasGap = columns.some(({ rows }) => rows.size < titles.length);
  const notes = [
    ...reasonLines(columns),
    ...(hasGap ? ['A dash: the library did not register that operator there.'] : []),
  ];
  return [
    libraryHeading(library, options),
    ...(table.length > 0 ? [line('', ({ name }) => [name, 'bold']), ...table] : []),
    ...notes.map((text) => `  ${paint(text, 'dim', options)}`),
  ];
}
