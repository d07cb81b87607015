import { readFileSync } from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { root } from '../../scripts/paths.mjs';
import { rules } from '../../src/rules';
import { lint } from './snippets';

const ids = rules.filter((rule) => rule.source).map(({ id }) => id);

test.each(ids)("the bad examples of %s's page fire, and the good ones are silent", async (id) => {
  const page = readFileSync(path.join(root, 'docs/rules', `${id}.md`), 'utf8');
  const examples = [...page.matchAll(/```cpp\n\/\/ (Bad|Good)\b([^]*?)```/g)];
  expect(new Set(examples.map(([, kind]) => kind))).toEqual(new Set(['Bad', 'Good']));
  for (const [, kind, code] of examples) {
    const { findings } = await lint(`//${code}`);
    expect(
      findings.map(({ rule }) => rule),
      code,
    ).toEqual(kind === 'Bad' ? [id] : []);
  }
});
