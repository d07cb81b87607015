import { execFileSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { buildExamples, examplesFolder } from '../../scripts/examples.mjs';
import { root } from '../../scripts/paths.mjs';
import { scratchFolder } from '../support/scratch';

test('the packed command works outside the checkout, and has its notices', async () => {
  const cwd = scratchFolder({ 'package.json': '{}' });
  const run = (program, ...args) =>
    execFileSync(program, args, { cwd, encoding: 'utf8', stdio: 'pipe' });
  const tarball = run('npm', 'pack', '--silent', '--ignore-scripts', root).trim();
  run('npm', 'install', '--offline', '--no-audit', tarball);

  const opvet = path.join(cwd, 'node_modules/.bin/opvet');
  const { mxnetOps } = await buildExamples(cwd);
  expect(run(opvet, 'check', mxnetOps)).toMatch(/passed +load-unload/);
  expect(
    run(
      opvet,
      'lint',
      path.join(examplesFolder, 'host'),
      '--rule',
      'unsafe-unload=off',
      '--fail-on',
      'error',
    ),
  ).toContain('[double-env]');

  const notices = readFileSync(
    path.join(cwd, 'node_modules/opvet/dist/THIRD-PARTY-NOTICES.txt'),
    'utf8',
  );
  for (const name of ['koffi', '@vscode/tree-sitter-wasm', 'gecko-profiler-demangle', 'commander'])
    expect(notices).toContain(`\n${name} `);
});
