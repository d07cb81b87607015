// Stretches of a file, and their lines and columns.
import type { Location, Range } from '../../data/finding';

export interface SourceText {
  path: string;
  text: string;
  /** Filled in when a position is first asked for. */
  lineStarts?: number[];
}

/** Offsets are in UTF-16 code units, and the end is exclusive. */
export interface Span {
  source: SourceText;
  start: number;
  end: number;
}

export function textOf({ source, start, end }: Span): string {
  return source.text.slice(start, end);
}

export function contains(outer: Span, inner: Span): boolean {
  return outer.source === inner.source && outer.start <= inner.start && inner.end <= outer.end;
}

export function locate({ source, start, end }: Span): Location & Range {
  const [line, column] = positionOf(source, start);
  const [endLine, endColumn] = positionOf(source, end);
  return { path: source.path, line, column, endLine, endColumn };
}

function positionOf(source: SourceText, offset: number): [line: number, column: number] {
  source.lineStarts ??= [
    0,
    ...Array.from(source.text.matchAll(/\r\n?|\n/g), (match) => match.index + match[0].length),
  ];
  const line = countUpTo(source.lineStarts, offset);
  return [line, offset - (source.lineStarts[line - 1] ?? 0) + 1];
}

/** How many of the sorted numbers are at most `limit`. */
export function countUpTo(sorted: ArrayLike<number>, limit: number): number {
  let [low, high] = [0, sorted.length];
  while (low < high) {
    const middle = (low + high) >>> 1;
    if ((sorted[middle] ?? 0) <= limit) low = middle + 1;
    else high = middle;
  }
  return low;
}
