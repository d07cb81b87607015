// Notes the parts of a file that reading left out.
import type { Unit } from '../syntax/syntax';
import type { Stretch } from './mask';
import { spanOf } from './nodes';
import type { Preprocessed } from './preprocess';

/** Adds the unit's gaps. `declarations` are those that were parsed whole. */
export function noteGaps(
  unit: Unit,
  declarations: Stretch[],
  passedOver: Preprocessed['passedOver'],
): void {
  const span = ([start, end]: Stretch) => spanOf(unit, { start, end });
  const read = [
    ...declarations,
    ...unit.functions.map(({ head, body }): Stretch => [head.start, body.end]),
  ];
  for (const stretch of between(read, unit.parsable.length)) {
    if (/\w/.test(unit.parsable.slice(...stretch)))
      unit.gaps.push({ cause: 'syntax', span: span(stretch) });
  }
  for (const [branch, twin] of passedOver)
    unit.gaps.push({ cause: 'branch', span: span(branch), twin: span(twin) });
  for (const line of misreadLines(unit.source.text)) {
    unit.gaps.push({ cause: 'encoding', span: span(line) });
    // With a line hidden, a sound function could look faulty.
    unit.functions = unit.functions.filter(
      ({ body }) => body.end < line[0] || line[0] < body.start,
    );
  }
}

/** What the stretches leave of a text. */
function between(stretches: Stretch[], length: number): Stretch[] {
  const rest: Stretch[] = [];
  let reached = 0;
  for (const [start, end] of stretches.toSorted(([left], [right]) => left - right)) {
    if (start > reached) rest.push([reached, start]);
    reached = Math.max(reached, end);
  }
  return [...rest, [reached, length]];
}

/** From a byte that could not be decoded to the end of its line, and the next line. */
const undecoded = /\ufffd[^\r\n]*(?=(?:\r\n?|\n)?([^\r\n]*))/g;

/**
 * In Shift-JIS, Big5 and GBK the second byte of a character can be that of a backslash. Read as
 * one, it escapes the quote that ends a string, or joins a line of code to a comment.
 */
function misreadLines(text: string): Stretch[] {
  return [...text.matchAll(undecoded)]
    .filter(({ 0: line, 1: next = '' }) => {
      const hidesCode = /[^ -~\t]\\$/.test(line) && /^\s*[^\s/*]/.test(next);
      return hidesCode || /[^ -~\t]\\"/.test(line);
    })
    .map(({ 0: line, index }) => [index, index + line.length]);
}
