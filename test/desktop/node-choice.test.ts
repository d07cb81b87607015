import { chmodSync, mkdirSync, readFileSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { afterAll, afterEach, beforeEach, expect, test, vi } from 'vitest';
import { selfTestOutcome } from '../../src/editor/self-test-outcome';
import { chooseNode, createInspector } from '../../src/engine';
import { nodePlaces } from '../../src/engine/probe/node/places';
import { compileLibrary } from '../support/compile';
import { ortPlugin } from '../support/plugins';
import { scratchFolder } from '../support/scratch';

const [plugin, library] = await Promise.all([ortPlugin(), compileLibrary('int nothing;')]);
let home;

beforeEach(() => {
  home = scratchFolder();
  const managers = /^(NVM|FNM|VOLTA|ASDF|MISE|NODENV|N|XDG|CONDA|MAMBA)_/;
  for (const name of Object.keys(process.env)) if (managers.test(name)) vi.stubEnv(name, undefined);
  vi.stubEnv('HOME', home);
  vi.stubEnv('PATH', path.join(home, 'bin'));
  process.versions.electron = '35.0.0';
});
afterEach(() => vi.unstubAllEnvs());
afterAll(() => delete process.versions.electron);

function program(name, content = `#!/bin/sh\nexec "${process.execPath}" "$@"`) {
  const file = path.join(home, name);
  mkdirSync(path.dirname(file), { recursive: true });
  writeFileSync(file, content);
  chmodSync(file, 0o755);
  return file;
}

function claiming(code) {
  const preload = path.join(scratchFolder({ 'claim.cjs': code }), 'claim.cjs');
  return `#!/bin/sh\nexec "${process.execPath}" --require "${preload}" "$@"`;
}

function forOtherMachine() {
  const bytes = readFileSync(library);
  bytes.writeUInt16LE(process.arch === 'arm64' ? 62 : 183, 18);
  return bytes;
}

test('PATH comes first, then the newest of each version manager, then conda', () => {
  const files = [
    'bin/node',
    '.nvm/versions/node/v22.1.0/bin/node',
    '.nvm/versions/node/v8.17.0/bin/node',
    '.local/share/fnm/node-versions/v20.9.0/installation/bin/node',
    '.volta/tools/image/node/20.9.0/bin/node',
    '.asdf/installs/nodejs/20.9.0/bin/node',
    '.local/share/mise/installs/node/20.9.0/bin/node',
    '.nodenv/versions/20.9.0/bin/node',
    'n/n/versions/node/20.9.0/bin/node',
    'listed/bin/node',
    'miniforge3/envs/web/bin/node',
  ].map((name) => program(name));
  program('.conda/environments.txt', `${home}/listed\r\n`);
  vi.stubEnv('PATH', `${path.relative('.', path.dirname(program('project/node')))}:${home}/bin`);
  expect([...nodePlaces()].map(({ file }) => file)).toEqual(files);
});

test.each([
  [
    'too old',
    () => claiming("Object.defineProperty(process.versions, 'node', { value: '18.20.0' })"),
    'is Node 18.20.0',
  ],
  [
    'emulated',
    () => claiming("Object.defineProperty(process, 'arch', { value: 'ia32' })"),
    'is built for linux-ia32',
  ],
  ['for another machine', forOtherMachine, 'is built for'],
  ['Electron', () => claiming("process.versions.electron = '35.0.0'"), 'is electron'],
  [
    'broken',
    () => '#!/bin/sh\necho No version is set >&2; exit 126',
    'does not work as Node (No version is set)',
  ],
  ['a script with no interpreter', () => '#!/nowhere', 'cannot be started (ENOENT)'],
])('a Node that is %s is passed over', async (_, content, fault) => {
  const bad = program('bin/node', content());
  program('.nvm/versions/node/v22.1.0/bin/node');
  const { account, ...chosen } = await chooseNode({});
  expect(chosen).toEqual({ path: process.execPath, isEditor: false, isInsteadOfNamed: false });
  expect(account).toContain(`${bad}, found on PATH, is passed over: it ${fault}`);
  expect(account).toMatch(/installed by nvm\.$/);
});

test('a Node that is installed or removed later is noticed', async () => {
  expect((await chooseNode({})).isEditor).toBe(true);
  const file = program('bin/node');
  expect((await chooseNode({})).isEditor).toBe(false);
  rmSync(file);
  expect((await chooseNode({})).isEditor).toBe(true);
});

test('the named Node runs the listing, the spare and the self-test, and is told of once', async () => {
  const [log, node] = ['log', 'named'].map((name) => path.join(home, name));
  const logging = claiming(
    `process.execPath = '${node}'; require('fs').appendFileSync('${log}', process.argv[1] + ' ');`,
  );
  program('named', logging);
  mkdirSync(path.join(home, 'bin'));
  symlinkSync(process.execPath, path.join(home, 'bin/node'));
  const told = [];
  const inspector = createInspector({ onNode: ({ account }) => told.push(account) });
  const probes = () => readFileSync(log, 'utf8').match(/probe\.js/g).length;
  try {
    inspector.warmUp({ node });
    expect((await inspector.inspect(plugin, { node })).library.status).toBe('loaded');
    expect(probes()).toBe(1);
    const steps = await inspector.selfTest({ node });
    expect([probes(), ...new Set(steps.map(({ status }) => status))]).toEqual([3, 'passed']);
    expect(told).toEqual([steps.at(-1).detail]);
    expect(told[0]).toContain(`${node}, named with`);
  } finally {
    inspector.dispose();
  }
});

test('a named Node that is not there fails the self-test, and libraries still load', async () => {
  delete process.versions.electron;
  const inspector = createInspector();
  const settings = { node: path.join(home, 'gone') };
  const { library } = await inspector.inspect(plugin, settings);
  const fault = /gone, named with .* it does not exist\. .* which runs Opvet/;
  expect(library).toMatchObject({ status: 'loaded', notes: [expect.stringMatching(fault)] });
  expect(selfTestOutcome(await inspector.selfTest(settings), true)).toEqual({
    level: 'error',
    message: expect.stringMatching(fault),
  });
});

test.each([
  ['passed', true, 'info', 'can load libraries'],
  ['passed', false, 'warning', 'loads no library in Restricted Mode'],
  ['skipped', true, 'warning', 'with a limit. Why.'],
])(
  'with a %s Node step and trust %s, the notification says so',
  (status, isTrusted, level, words) => {
    expect(selfTestOutcome([{ name: 'node', status, detail: 'Why.' }], isTrusted)).toEqual({
      level,
      message: expect.stringContaining(words),
    });
  },
);
