// Nearly every C++ library stays mapped, so only commands that close one say so unasked.
import { beforeAll, expect, test } from 'vitest';
import { opvet, opvetJson } from '../support/cli';
import { mxnetPlugin, ortPlugin } from '../support/plugins';

const flags = ['-Wl,-z,nodelete'];
let plugin;
beforeAll(async () => {
  plugin = await ortPlugin(undefined, { flags });
});

test.each([[[]], [['--rule', 'stale-reload=off']]])('a listing has only a row, with %j', (rule) => {
  const { stdout } = opvet(['inspect', plugin, ...rule]);
  expect(stdout).toContain('Never unmaps');
  expect(stdout).not.toMatch(/stale-reload|hidden/);
});

test('a check has the hint, once', () => {
  const { findings } = opvetJson(['check', plugin, '--allow-skipped']);
  expect(findings).toMatchObject([{ rule: 'stale-reload', severity: 'info' }]);
});

test.each([
  ['info', 0],
  ['error', 1],
])('set to %s, it is in a listing too', (severity, exit) => {
  const report = opvetJson(['inspect', plugin, '--rule', `stale-reload=${severity}`]);
  expect(report).toMatchObject({ exit, findings: [{ rule: 'stale-reload', severity }] });
  expect(report.findings[0]).not.toHaveProperty('isOptIn');
});

test('the advice for an MXNet library that stays mapped does not contradict itself', async () => {
  const [{ unload }] = opvetJson(['inspect', await mxnetPlugin('', { flags })]).libraries;
  expect(unload.reasons).toEqual([
    expect.stringMatching(/keeps pointers to their code\. Keep it loaded/),
    expect.stringMatching(
      /^This build happens to stay in memory.*NODELETE\. Another build may not/,
    ),
  ]);
});
