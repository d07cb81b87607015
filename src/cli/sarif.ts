import { readFileSync } from 'node:fs';
import { version } from '../../package.json';
import { distFile } from '../data/dist-file';
import type { Report } from '../data/report';
import { readSourceText, ruleList } from '../engine';
import { formatJson } from '../report/json';
import { sarifOf } from '../report/sarif';

const pageOf = (rule: string) => readFileSync(distFile('rules', `${rule}.md`), 'utf8');

export async function formatSarif(report: Report): Promise<string> {
  const lines = new Map<string, string[] | undefined>();
  for (const { path, line } of report.findings.map(({ location }) => location)) {
    if (line && !lines.has(path))
      lines.set(path, (await readSourceText(path).catch(() => undefined))?.split(/\r\n?|\n/));
  }
  return formatJson(
    sarifOf(report, {
      folder: process.cwd(),
      version,
      rules: ruleList.map((rule) => ({ ...rule, page: pageOf(rule.id) })),
      lineAt: ({ path, line = 0 }) => lines.get(path)?.[line - 1],
    }),
  );
}
