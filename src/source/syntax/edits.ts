// The text edits that fixes are made of.
import type { TextEdit } from '../../data/finding';
import { locate, type Span, textOf } from './text';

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

/** Moves a statement or a declaration next to another, in the layout of the place where it lands. */
export function move(
  moved: Span,
  side: 'before' | 'after',
  anchor: Span,
  text = textOf(withLines(moved)).trim(),
): TextEdit[] {
  const lines = withLines(anchor);
  const ending = /\r\n?|\n/.exec(anchor.source.text)?.[0] ?? '\n';
  const inline = text.includes('//') ? ` ${text}${ending}` : ` ${text} `;
  const at = side === 'before' ? lines.start : lines.end;
  const laidOut = lines === anchor ? inline : indentOf(anchor) + text + ending;
  return [remove(moved), replace({ ...anchor, start: at, end: at }, laidOut)];
}

function indentOf({ source, start }: Span): string {
  return /[ \t]*$/.exec(source.text.slice(Math.max(0, start - 200), start))?.[0] ?? '';
}
