// Each test breaks a copy of Opvet, or what it runs with, in one way.
import { spawnSync } from 'node:child_process';
import { cpSync, renameSync, rmSync, truncateSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { beforeAll, expect, test } from 'vitest';
import { distFolder, opvet, opvetJson } from '../support/cli';
import { compileLibrary } from '../support/compile';
import { inspect } from '../support/inspect';
import { ortPlugin } from '../support/plugins';
import { scratchFolder } from '../support/scratch';

const koffi = `node_modules/@koromix/koffi-linux-${process.arch}`;
let plugin;
beforeAll(async () => {
  plugin = await ortPlugin();
});

function brokenCopy(damage) {
  const dist = scratchFolder();
  cpSync(distFolder, dist, { recursive: true, filter: (file) => !/\.map$|cpp\.wasm$/.test(file) });
  damage((file) => path.join(dist, file));
  return (...args) =>
    spawnSync(process.execPath, [path.join(dist, 'cli.js'), ...args], { encoding: 'utf8' });
}

test('a whole installation passes every step', () => {
  const { exit, steps } = opvetJson(['self-test']);
  expect([exit, ...new Set(steps.map(({ status }) => status))]).toEqual([0, 'passed']);
});

test.each([
  [
    "another platform's package",
    (at) => renameSync(at(koffi), at('node_modules/@koromix/koffi-darwin-arm64')),
    'package',
    /is for darwin-arm64, and it is running on linux/,
  ],
  ['a lost file', (at) => rmSync(at('probe.js')), 'package', /probe\.js is missing/],
  [
    'a damaged native module',
    (at) => truncateSync(at(`${koffi}/linux_${process.arch}/koffi.node`), 10),
    'native-module',
    /koffi's binary does not load: .*file too short/,
  ],
  ['a damaged probe', (at) => writeFileSync(at('probe.js'), '('), 'probe', /SyntaxError/],
])('%s is named by the self-test, and by the load that it stops', (_, damage, step, cause) => {
  const run = brokenCopy(damage);
  const tested = run('self-test');
  expect(tested.status).toBe(2);
  expect(tested.stdout).toMatch(new RegExp(`^failed +${step} .*${cause.source}.*\nskipped`, 'm'));
  const loaded = run('inspect', plugin);
  expect([loaded.status, loaded.stderr]).toEqual([2, expect.stringMatching(cause)]);
});

test('a lost observer fails its own step alone', () => {
  const run = brokenCopy((at) => rmSync(at('observer.so')));
  expect(run('self-test').stdout.match(/^(?!passed).+/gm)).toEqual([
    expect.stringMatching(/^failed +observer /),
  ]);
  expect(run('inspect', plugin).status).toBe(0);
});

test('the search path that stops the probe is picked out', async () => {
  const guilty = path.dirname(
    await compileLibrary('int nothing;', { name: 'libc.so.6', flags: ['-nostdlib'] }),
  );
  const paths = [scratchFolder(), guilty].flatMap((folder) => ['--search-path', folder]);
  const { status, stderr } = opvet(['inspect', plugin, ...paths]);
  expect([status, stderr]).toEqual([2, expect.stringContaining(`the search path ${guilty},`)]);
});

test('and so is the variable', async () => {
  const environment = { HARMLESS: '1', NODE_OPTIONS: '--no-such-flag' };
  await expect(inspect(plugin, { environment })).rejects.toThrow(
    /does not start with NODE_OPTIONS/,
  );
});
