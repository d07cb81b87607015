import { existsSync } from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { root } from '../../scripts/paths.mjs';
import { tiers } from '../../scripts/tiers.mjs';

const exists = (file) => existsSync(path.join(root, file));

test('every file that a tier names exists, since a renamed one would fall into the quick tier', () => {
  const named = Object.values(tiers).flatMap(({ files }) =>
    files.filter((file) => !file.includes('*')),
  );
  expect(named.filter((file) => !exists(file))).toEqual([]);
});
