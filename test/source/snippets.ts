import path from 'node:path';
import { expect, test } from 'vitest';
import { applyPolicy, policyOnDisk, skipsOf } from '../../src/engine';
import { lintPaths } from '../../src/engine/source/lint-paths';
import { scratchFolder } from '../support/scratch';

export const prelude = '#include <onnxruntime_cxx_api.h>\n';

/** Lints files (name to text), or one snippet as main.cc. */
export async function lint(snippet, { rules = {}, ...options } = {}) {
  const files = typeof snippet === 'string' ? { 'main.cc': prelude + snippet } : snippet;
  const folder = scratchFolder(files);
  const results = await lintPaths([folder], options);
  const findings = applyPolicy(
    results.flatMap((result) => result.findings),
    policyOnDisk(() => rules),
  );
  return { folder, files, results, findings };
}

/** Holds the findings against the marks, such as `// error env-lifetime`, on their lines. */
async function compare(snippet) {
  const { folder, files, results, findings } = await lint(snippet);
  const marked = Object.entries(files).flatMap(([name, text]) =>
    text.split('\n').flatMap((line, index) => {
      const mark = /\/\/ ((error|warning|info) [a-z-]+)$/.exec(line)?.[1];
      return mark ? [`${name}:${index + 1} ${mark}`] : [];
    }),
  );
  const found = findings.map(
    ({ location, severity, rule }) =>
      `${path.relative(folder, location.path)}:${location.line} ${severity} ${rule}`,
  );
  return {
    missed: marked.filter((mark) => !found.includes(mark)),
    surplus: found.filter((each, index) => !marked.includes(each) || found.indexOf(each) < index),
    skipped: results.flatMap(skipsOf),
  };
}

/** One test for each marked snippet, by title. */
export function testSnippets(snippets) {
  test.each(Object.keys(snippets))('%s', async (title) => {
    expect(await compare(snippets[title])).toEqual({ missed: [], surplus: [], skipped: [] });
  });
}
