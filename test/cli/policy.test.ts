// Severities and ignore comments change which findings are shown, and nothing else.
import { readFileSync, writeFileSync } from 'node:fs';
import { beforeAll, expect, test } from 'vitest';
import { opvet, opvetJson } from '../support/cli';
import { ortPlugin } from '../support/plugins';

// The operator has no kernel. It is for a GPU, so that a check does not run it.
const above = 'static const char *gpu(const OrtCustomOp *op) { return "CUDAExecutionProvider"; }';
const body = `
  signal(SIGUSR1, (void (*)(int))one);
  OrtCustomOp *only = new_op("Only");
  only->GetExecutionProviderType = gpu;
  ADD(only);`;

let plugin, plain;
const check = (...flags) => opvetJson(['check', plugin, '--allow-skipped', ...flags]);
const evidenceOf = ({ libraries, checks }) => ({ libraries, checks });

beforeAll(async () => {
  plugin = await ortPlugin(body, { above });
  plain = check();
});

test('the plugin leaves a handler behind', () => {
  expect(plain).toMatchObject({ exit: 1, findings: [{ rule: 'unsafe-unload' }] });
  expect(JSON.stringify(plain)).not.toContain('leaves no thread');
});

test.each([
  ['off', []],
  ['info', [{ severity: 'info' }]],
])('with its rule set to %s, the checks say the same', (level, findings) => {
  const report = check('--rule', `unsafe-unload=${level}`);
  expect(report).toMatchObject({ exit: 0, findings });
  expect(evidenceOf(report)).toEqual(evidenceOf(plain));
});

test.each(['text', 'sarif'])('a finding that is hidden is counted in %s', (format) => {
  const flags = ['--format', format, '--rule', 'unsafe-unload=off'];
  expect(opvet(['check', plugin, ...flags]).stdout).toContain('1 finding is hidden');
});

test('with an ignore comment on its line, the checks say the same', () => {
  const { path, line } = plain.findings[0].location;
  const lines = readFileSync(path, 'utf8').split('\n');
  lines[line - 1] += ' // opvet-ignore unsafe-unload: never unloaded';
  writeFileSync(path, lines.join('\n'));
  const report = check();
  expect(report).toMatchObject({ exit: 0, findings: [], hidden: 1 });
  expect(evidenceOf(report)).toEqual(evidenceOf(plain));
});
