import { readFileSync } from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { root } from '../../scripts/paths.mjs';
import { opvet, opvetJson } from '../support/cli';

const page = (name) => readFileSync(path.join(root, 'docs/rules', `${name}.md`), 'utf8');

test('the list, the index and the pages name the same rules', () => {
  const { rules } = opvetJson(['rules']);
  const indexed = [...page('README').matchAll(/^\| \[(.+?)\]\(\1\.md\) +\| (.+?) +\|$/gm)];
  expect(indexed.map(([, id, summary]) => ({ id, summary }))).toEqual(rules);
  const { stdout } = opvet(['rules']);
  for (const { id } of rules) {
    expect(page(id)).toMatch(new RegExp(`^# ${id}\n`));
    expect(stdout).toMatch(new RegExp(`^${id} `, 'm'));
  }
});
