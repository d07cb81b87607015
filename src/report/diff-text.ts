// What a new build changes, for a terminal.
import { predicateOf } from '../data/change';
import type { Change, Timing } from '../data/change';
import type { Report } from '../data/report';
import { countOf } from './outline';
import { plainLine } from './plain';
import { durationText } from './run-text';
import { paint, shortPath } from './style';
import type { Style, TextOptions } from './style';

const widestAlignment = 40;

const marks: Record<Change['change'], [mark: string, style: Style]> = {
  added: ['+', 'green'],
  removed: ['-', 'yellow'],
  changed: ['~', 'blue'],
};

/** Those that break come first. */
export const byHarm = (changes: Change[]) =>
  changes.toSorted((first, second) => Number(second.breaking) - Number(first.breaking));

function aligned(names: string[]): string[] {
  const width = names.reduce((widest, { length }) => Math.max(widest, length), 0);
  return names.map((name) => name.padEnd(Math.min(width, widestAlignment)));
}

function changeRows(unsorted: Change[], options: TextOptions): string[] {
  const changes = byHarm(unsorted);
  const names = aligned(changes.map(({ operator }) => plainLine(operator)));
  const hasBreak = changes.some(({ breaking }) => breaking);
  return changes.map((each, at) => {
    const [mark, style] = marks[each.change];
    const harm = each.breaking ? paint('breaking ', 'red', options) : ' '.repeat(hasBreak ? 9 : 0);
    return `  ${harm}${paint(mark, each.breaking ? 'red' : style, options)} ${names[at] ?? ''}  ${plainLine(predicateOf(each))}`;
  });
}

const outcomes: Record<Timing['outputs'], [text: string, style: Style]> = {
  same: ['same outputs ', 'green'],
  differ: ['other outputs', 'red'],
  varies: ['not compared ', 'yellow'],
};

function timingRows(timings: Timing[], options: TextOptions): string[] {
  const names = aligned(
    timings.map(({ operator, case: name }) =>
      plainLine(name === undefined ? operator : `${operator} "${name}"`),
    ),
  );
  return timings.map(({ outputs, oldMicroseconds, newMicroseconds, ratio }, at) => {
    const times = `${durationText(oldMicroseconds)} → ${durationText(newMicroseconds)}`;
    return `  ${paint(...outcomes[outputs], options)}  ${names[at] ?? ''}  ${ratio.toFixed(2)} × the time  ${paint(times, 'dim', options)}`;
  });
}

/** A paragraph for each library with something to tell. */
export function diffParagraphs(
  { compared, changes = [], timings = [] }: Report,
  options: TextOptions,
): string[][] {
  const name = (path = '') => paint(plainLine(shortPath(path, options) || '.'), 'bold', options);
  const heading = `${name(compared?.old)} → ${name(compared?.new)}`;
  const libraries = [...new Set([...changes, ...timings].map(({ library }) => library))];
  const rowsOf = (path: string) => {
    const isOwn = ({ library }: { library: string }) => library === path;
    const [first, second] = [
      changeRows(changes.filter(isOwn), options),
      timingRows(timings.filter(isOwn), options),
    ];
    return [...first, ...(first.length > 0 && second.length > 0 ? [''] : []), ...second];
  };
  const [only] = libraries;
  if (only !== undefined && compared?.libraries === 1) return [[heading, ...rowsOf(only)]];
  return [[heading], ...libraries.map((path) => [name(path), ...rowsOf(path)])];
}

/** For example `2 breaking changes, 1 other change`. Empty for none. */
export function changeCounts(changes: Change[]): string {
  const breaks = changes.filter(({ breaking }) => breaking).length;
  const others = changes.length - breaks;
  return [
    breaks > 0 && countOf(breaks, 'breaking change'),
    others > 0 && countOf(others, breaks > 0 ? 'other change' : 'harmless change'),
  ]
    .filter(Boolean)
    .join(', ');
}

export function diffSummary({
  changes = [],
  compared,
  skipped,
  findings,
  incomplete,
}: Report): string {
  const errors = findings.filter(({ rule }) => rule !== 'breaking-change').length;
  const counts =
    changeCounts(changes) || (incomplete || skipped.length > 0 ? 'No changes seen' : 'No changes');
  return [
    `${counts} in ${countOf(compared?.libraries ?? 0, 'library', 'libraries')}`,
    errors > 0 && `${countOf(errors, 'error')} in the new build`,
    skipped.length > 0 && `${countOf(skipped.length, 'part')} skipped`,
  ]
    .filter(Boolean)
    .join('; ')
    .concat('.');
}
