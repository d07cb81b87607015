import { execFileSync } from 'node:child_process';
import { cpSync, existsSync, readFileSync, symlinkSync } from 'node:fs';
import path from 'node:path';
import { pathToFileURL } from 'node:url';
import { expect, test } from 'vitest';
import { buildExamples, examplesFolder } from '../../scripts/examples.mjs';
import { root } from '../../scripts/paths.mjs';
import { describeWith } from '../support/needs';
import { scratchFolder } from '../support/scratch';

/** Installs into a new project what `source` names, and tries the command there. */
async function expectToWork(source) {
  const cwd = scratchFolder({ 'package.json': '{}' });
  // npm test passes on this project's npm settings, which a user's project does not have.
  const env = Object.fromEntries(
    Object.entries(process.env).filter(([name]) => name !== 'npm_config_ignore_scripts'),
  );
  const run = (program, ...args) =>
    execFileSync(program, args, { cwd, env, encoding: 'utf8', stdio: 'pipe' });
  run('npm', 'install', '--prefer-offline', '--no-audit', source(run));

  const opvet = path.join(cwd, 'node_modules/.bin/opvet');
  const { mxnetOps } = await buildExamples(cwd);
  expect(run(opvet, 'check', mxnetOps)).toMatch(/passed +load-unload/);
  const leniently = ['--rule', 'unsafe-unload=off', '--fail-on', 'error'];
  expect(run(opvet, 'lint', path.join(examplesFolder, 'host'), ...leniently)).toContain(
    '[double-env]',
  );

  const notices = readFileSync(
    path.join(cwd, 'node_modules/opvet/dist/THIRD-PARTY-NOTICES.txt'),
    'utf8',
  );
  for (const name of ['koffi', '@vscode/tree-sitter-wasm', 'gecko-profiler-demangle', 'commander'])
    expect(notices).toContain(`\n${name} `);
}

/** npm 10 builds when it packs, whatever it is told, and that would rewrite dist/ under other tests. */
function copyOfCheckout() {
  const copy = scratchFolder();
  const leftOut = ['.git', 'node_modules', 'test-results'].map((name) => path.join(root, name));
  cpSync(root, copy, { recursive: true, filter: (file) => !leftOut.includes(file) });
  symlinkSync(path.join(root, 'node_modules'), path.join(copy, 'node_modules'));
  return copy;
}

test('the packed command works outside the checkout, and has its notices', () =>
  expectToWork((run) =>
    run('npm', 'pack', '--silent', '--ignore-scripts', copyOfCheckout()).trim(),
  ));

describeWith({ 'a git checkout': existsSync(path.join(root, '.git')) }, 'the last commit', () => {
  test('installs from its git URL', { timeout: 600_000 }, () =>
    expectToWork(() => `git+${pathToFileURL(root).href}`),
  );
});
