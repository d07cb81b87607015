// The text edits that fixes are made of.
import type { TextEdit } from '../../data/finding';
import { locate, type SourceText, type Span, textOf } from './text';

export function replace(span: Span, text: string): TextEdit {
  return { ...locate(span), text };
}

export function insertBefore(span: Span, text: string): TextEdit {
  return replace({ ...span, end: span.start }, text);
}

/** The span with its lines, and their last comment, when nothing else is on them. */
function withLines(span: Span): Span {
  const { text } = span.source;
  const start = span.start - indentOf(span).length;
  const after = /^[ \t]*(\/\/[^\r\n]*)?(\r\n?|\n)/.exec(text.slice(span.end, span.end + 500));
  const startsLine = start === 0 || /[\r\n]/.test(text.charAt(start - 1));
  return startsLine && after ? { ...span, start, end: span.end + after[0].length } : span;
}

export function remove(span: Span): TextEdit {
  return replace(withLines(span), '');
}

/** Whole lines, with the line comments just above them. */
function withComments(lines: Span): Span {
  const before = lines.source.text.slice(Math.max(0, lines.start - 2000), lines.start);
  const comments = /(?<=[\r\n])([ \t]*\/\/.*(\r\n|\r(?!\n)|\n))+$/.exec(before)?.[0] ?? '';
  return { ...lines, start: lines.start - comments.length };
}

/**
 * Moves a statement or a declaration next to another, with its comments, in the layout of the place
 * where it lands. Each of the labels gets a line of its own.
 */
export function move(
  moved: Span,
  side: 'before' | 'after',
  anchor: Span,
  labels?: { above: string; below: string },
): TextEdit[] {
  const [taken, place] = [moved, anchor].map((span) => {
    const lines = withLines(span);
    return lines === span ? span : withComments(lines);
  }) as [Span, Span];
  const ending = lineEndingOf(anchor.source);
  const text = indentOf(anchor) + textOf(taken).trim();
  const lines = labels ? [labels.above, text, labels.below] : [text];
  const inline = ` ${lines.map((line) => line.trim()).join(text.includes('//') ? ending : ' ')}`;
  const laidOut =
    place === anchor ? inline + (text.includes('//') ? ending : ' ') : lines.join(ending) + ending;
  const at = side === 'before' ? place.start : place.end;
  return [replace(taken, ''), replace({ ...anchor, start: at, end: at }, laidOut)];
}

export function lineEndingOf({ text }: SourceText): string {
  return /\r\n?|\n/.exec(text)?.[0] ?? '\n';
}

function indentOf({ source, start }: Span): string {
  return /[ \t]*$/.exec(source.text.slice(Math.max(0, start - 200), start))?.[0] ?? '';
}
