// The opvet-ignore comment: writing one, and finding them.
import { readFileSync } from 'node:fs';
import type { Finding, IgnoreComment, TextEdit } from '../../data/finding';
import type { Policy } from '../../rules/policy';
import { fileKind } from '../files/file-kind';
import { decodeSource } from './source-text';

const lineBreak = /\r\n|\r|\n/;
/** A backslash, or its trigraph, at the end of a line. */
const continues = /(\\|\?\?\/)\s*$/;

/** The edit that silences `finding` with a comment above it. `text` is the text of its file. */
export function ignoreEdit(
  finding: Pick<Finding, 'rule' | 'location'>,
  text: string,
  reason: string,
): TextEdit {
  const { path, line = 1 } = finding.location;
  const lines = text.split(lineBreak);
  const indent = /^[ \t]*/.exec(lines[line - 1] ?? '')?.[0] ?? '';
  const words = reason.replace(/\s+/g, ' ').replaceAll('*/', '* /').trim();
  const note = `opvet-ignore ${finding.rule}: ${words}`;
  // A line comment would cut a macro short, and one that ends in a backslash takes in the next line.
  const insideMacro = continues.test(lines[line - 2] ?? '');
  const closed = `/* ${note.replaceAll('/*', '/ *')} */`;
  const comment = insideMacro ? `${closed} \\` : continues.test(note) ? closed : `// ${note}`;
  const ending = lineBreak.exec(text)?.[0] ?? '\n';
  return { path, line, column: 1, endLine: line, endColumn: 1, text: indent + comment + ending };
}

const isComment = (line = '') => /^\s*(\/\/|\/\*)/.test(line);

/** A comment covers its own line and the next, and reaches past the comments that follow it. */
export function ignoreCommentsOf(text: string): IgnoreComment[] {
  if (!text.includes('opvet-ignore')) return [];
  const lines = text.split(lineBreak);
  const comments: IgnoreComment[] = [];
  let nextCode = lines.length;
  for (let index = lines.length - 1; index >= 0; index--) {
    const line = lines[index] ?? '';
    if (!isComment(line)) nextCode = index;
    const list = /(?:\/\/|\/\*)\s*opvet-ignore\s+([\w-]+(?:\s*,\s*[\w-]+)*)/.exec(line)?.[1];
    const lastLine = Math.max(nextCode, index + 1) + 1;
    if (list) comments.push({ rules: list.split(/\s*,\s*/), firstLine: index + 1, lastLine });
  }
  return comments;
}

/** A policy that reads each file's ignore comments from the disk, once. */
export function policyOnDisk(rulesFor: Policy['rulesFor'], encoding?: string): Policy {
  const known = new Map<string, IgnoreComment[]>();
  function read(file: string): IgnoreComment[] {
    try {
      // Debug information may name any path, and reading a pipe would wait for good.
      return fileKind(file) === 'file'
        ? ignoreCommentsOf(decodeSource(readFileSync(file), encoding))
        : [];
    } catch {
      return [];
    }
  }
  return {
    rulesFor,
    ignoreCommentsIn(file) {
      const comments = known.get(file) ?? read(file);
      known.set(file, comments);
      return comments;
    },
  };
}
