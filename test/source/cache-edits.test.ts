import fc from 'fast-check';
import { expect, test } from 'vitest';
import { lintPaths } from '../../src/engine/source/lint-paths';
import { scratchFolder } from '../support/scratch';
import { anyEdit, anyProject, write } from './changing-project';

test('after any edits, a scan with the cache gives what a fresh one does', async () => {
  const rules = new Set();
  const edits = fc.array(anyEdit, { minLength: 8, maxLength: 8 });
  const property = fc.asyncProperty(anyProject, edits, async (project, later) => {
    const [folder, cacheFolder] = [scratchFolder({ 'plain.c': '' }), scratchFolder()];
    for (const files of [project, ...later]) {
      write(folder, files);
      const fresh = await lintPaths([folder]);
      expect(await lintPaths([folder], { cacheFolder })).toEqual(fresh);
      for (const { rule } of fresh.flatMap(({ findings }) => findings)) rules.add(rule);
    }
  });
  await fc.assert(property, { seed: 1, numRuns: 10 });
  expect([...rules].sort()).toEqual([
    'entry-point',
    'env-lifetime',
    'invalid-registration',
    'unsafe-unload',
  ]);
});
