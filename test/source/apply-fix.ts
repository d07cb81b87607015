import { expect } from 'vitest';
import { lint } from './snippets';

export function apply(text, edits) {
  const lines = text.split(/(?<=\n)/);
  const offset = (line, column) => lines.slice(0, line - 1).join('').length + column - 1;
  return edits
    .map((edit) => [
      offset(edit.line, edit.column),
      offset(edit.endLine, edit.endColumn),
      edit.text,
    ])
    .sort(([left], [right]) => right - left)
    .reduce(
      (result, [start, end, insert]) => result.slice(0, start) + insert + result.slice(end),
      text,
    );
}

export const findingsIn = async (text, name = 'main.cc') => (await lint({ [name]: text })).findings;

/** The text after the fix whose title starts so. */
export async function withFix(text, title) {
  const fixes = (await findingsIn(text)).flatMap((finding) => finding.fixes ?? []);
  const fix = fixes.find((each) => each.title.startsWith(title));
  expect(fix, `${title}, among ${fixes.map((each) => each.title)}`).toBeDefined();
  return apply(text, fix.edits);
}
