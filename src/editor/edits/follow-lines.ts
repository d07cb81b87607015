// Where a place in one text of a file is in a later text.
import type { Location } from '../../data/finding';

export interface Followed {
  location: Location;
  /** Whether its line was rewritten, removed or reordered. The location is then only near. */
  isChanged: boolean;
}

export const linesOf = (text: string) => text.split(/\r\n?|\n/);

/** Without a line comment, and without what the editor may decode in another way than Opvet. */
const codeOf = (line: string) => line.replace(/(\/\/|[^\t -~]).*/s, '').trim();
const indentOf = (line = '') => line.length - line.trimStart().length;

function uniqueLines(lines: string[]): Map<string, number | undefined> {
  const found = new Map<string, number | undefined>();
  lines.forEach((line, index) => found.set(line, found.has(line) ? undefined : index));
  return found;
}

/** The index in `after` of each line of `before`. A line that both have once is matched first, then its neighbours. */
function matchLines(before: string[], after: string[]): (number | undefined)[] {
  const [once, onceAfter] = [uniqueLines(before), uniqueLines(after)];
  const matches = before.map((line) =>
    line && once.get(line) !== undefined ? onceAfter.get(line) : undefined,
  );
  const taken = new Set(matches);

  function extend(index: number, neighbour: number | undefined, step: number): void {
    if (matches[index] !== undefined || neighbour === undefined) return;
    const next = neighbour + step;
    if (taken.has(next) || before[index] !== after[next]) return;
    matches[index] = next;
    taken.add(next);
  }
  const last = before.length - 1;
  for (let index = 0; index <= last; index++)
    extend(index, index === 0 ? -1 : matches[index - 1], 1);
  for (let index = last; index >= 0; index--)
    extend(index, index === last ? after.length : matches[index + 1], -1);
  return matches;
}

export function followLines(before: string, after: string): (location: Location) => Followed {
  const [old, now] = [linesOf(before), linesOf(after)];
  const code = old.map(codeOf);
  const matches = matchLines(code, now.map(codeOf));
  const isAnchor = (match: number | undefined, index: number) =>
    match !== undefined && code[index] !== '';

  return (location) => {
    const { path, line, column, endLine, endColumn } = location;
    if (line === undefined || before === after) return { location, isChanged: false };
    const index = line - 1;
    const aboveIndex = matches.findLastIndex((match, at) => at < index && isAnchor(match, at));
    const above = matches[aboveIndex] ?? -1;
    const below = matches.find((match, at) => at > index && isAnchor(match, at)) ?? now.length;
    const match = matches[index];
    if (match === undefined) {
      const near = Math.min(above + index - aboveIndex, Math.max(above, below - 1), now.length - 1);
      return { location: { path, line: Math.max(0, near) + 1 }, isChanged: true };
    }

    const indent = indentOf(now[match]) - indentOf(old[index]);
    const shifted = (value: number) => Math.max(1, value + indent);
    return {
      location: {
        path,
        line: match + 1,
        ...(column && { column: shifted(column) }),
        ...(endLine && { endLine: endLine + match - index }),
        ...(endColumn && { endColumn: shifted(endColumn) }),
      },
      // Putting two calls in the other order is how many faults are mended.
      isChanged: match < above || match > below,
    };
  };
}
