// What needs no fence and no observer works on Windows too.
import { readFileSync } from 'node:fs';
import path from 'node:path';
import { beforeAll, expect, test } from 'vitest';
import { describeWith } from '../support/needs';
import { newRelease } from '../support/runtimes';
import { scratchFolder } from '../support/scratch';
import { compileDll, useWine, windowsParts, windowsRuntime } from './wine';

const source = readFileSync(path.join(import.meta.dirname, '../lifecycle/operators.c'), 'utf8');
const runtime = ['--runtime', windowsRuntime];
const cases = [{ name: 'sums', operator: 'test::Sums', inputs: [[1, 2, 3]] }];

describeWith({ ...windowsParts, ...newRelease.needs }, 'kernels on Windows', () => {
  const wine = useWine();
  const folder = scratchFolder({ 'ops.opvet.json': JSON.stringify({ version: 1, cases }) });
  beforeAll(() => {
    compileDll(source, { folder, flags: [...newRelease.include, '-DSOUND', '-DBROKEN'] });
  });

  test('a run gives its outputs, and compares them', async () => {
    const words = ['--op', 'test::Times', '--attr', 'factor=3', '--input', '[1,2]'];
    const { exit, runs, findings } = await wine.json(
      ['run', 'plugin.dll', ...runtime, ...words, '--expect', '[3,7]'],
      folder,
    );
    expect([exit, findings]).toMatchObject([1, [{ rule: 'wrong-result' }]]);
    expect(runs).toMatchObject([{ outputs: [{ type: 'float', shape: [2], values: [3, 6] }] }]);
  });

  test('a check finds each fault but a stray read and a race', async () => {
    const { exit, runs, checks, findings } = await wine.json(
      ['check', 'plugin.dll', ...runtime],
      folder,
    );
    const faults = findings.map(({ operator, rule }) => `${operator} ${rule}`);
    expect([exit, [...new Set(faults)].sort()]).toEqual([
      1,
      [
        'test::Flattens kernel-output',
        'test::Forgets kernel-output',
        'test::Scribbles kernel-memory',
        'test::Segfaults plugin-crash',
        'test::Skips kernel-output',
        'test::Spills kernel-memory',
        'test::Sums kernel-state',
        'test::Trusts plugin-crash',
      ],
    ]);
    expect(runs.find(({ operator }) => operator === 'test::Shares')).toMatchObject({
      status: 'passed',
      reason: expect.stringContaining('only on Linux'),
    });
    expect(Object.fromEntries(checks.map(({ name, status }) => [name, status]))).toEqual({
      'load-unload': 'skipped',
      'register-twice': 'passed',
      session: 'passed',
      'worker-thread': 'skipped',
      'process-exit': 'skipped',
      memory: 'skipped',
    });
  }, 300_000);
});
