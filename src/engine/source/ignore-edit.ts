// The opvet-ignore comment: writing one, and obeying one.
import type { Finding, TextEdit } from '../../data/finding';

const lineBreak = /\r\n|\r|\n/;

/** The edit that silences `finding` with a comment above it. `text` is the text of its file. */
export function ignoreEdit(
  finding: Pick<Finding, 'rule' | 'location'>,
  text: string,
  reason: string,
): TextEdit {
  const { path, line = 1 } = finding.location;
  const lines = text.split(lineBreak);
  const indent = /^[ \t]*/.exec(lines[line - 1] ?? '')?.[0] ?? '';
  const note = `opvet-ignore ${finding.rule}: ${reason.replace(/\s+/g, ' ').trim()}`;
  // A line comment would cut a macro short.
  const insideMacro = lines[line - 2]?.endsWith('\\');
  const comment = insideMacro ? `/* ${note.replaceAll('*/', '* /')} */ \\` : `// ${note}`;
  const ending = lineBreak.exec(text)?.[0] ?? '\n';
  return { path, line, column: 1, endLine: line, endColumn: 1, text: indent + comment + ending };
}

/** Drops the findings that a comment silences, on their line or among the comments right above. */
export function withoutIgnored(findings: Finding[], text: string): Finding[] {
  if (!text.includes('opvet-ignore')) return findings;
  const lines = text.split(lineBreak);
  return findings.filter(({ rule, location: { line = 1 } }) => {
    let first = line - 1;
    while (/^\s*(\/\/|\/\*)/.test(lines[first - 1] ?? '')) first--;
    const nearby = lines.slice(Math.max(0, Math.min(first, line - 2)), line);
    return !nearby.some((candidate) => ignoredRules(candidate).includes(rule));
  });
}

function ignoredRules(line: string): string[] {
  const list = /(?:\/\/|\/\*)\s*opvet-ignore\s+([\w-]+(?:\s*,\s*[\w-]+)*)/.exec(line)?.[1];
  return list?.split(/\s*,\s*/) ?? [];
}
