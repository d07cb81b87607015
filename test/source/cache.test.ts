import {
  chownSync,
  cpSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  rmSync,
  statSync,
  truncateSync,
  utimesSync,
  writeFileSync,
} from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { lintPaths } from '../../src/engine/source/lint-paths';
import { localLinter } from '../../src/engine/source/local-linter';
import { cacheLimits } from '../../src/engine/source/scan-cache';
import { distFolder, opvetJson } from '../support/cli';
import { scratchFolder } from '../support/scratch';
import { prelude } from './snippets';

const faulty = `${prelude}Ort::Session load() { Ort::Env env; return Ort::Session(env, path, options); }`;

const entriesIn = (folder) => readdirSync(folder).map((name) => path.join(folder, name));

/** A project with one bug, after its first scan. */
async function scanned(cacheFolder = scratchFolder()) {
  const folder = scratchFolder({ 'main.cc': faulty });
  const scan = (options = {}) => lintPaths([folder], { cacheFolder, ...options });
  const first = await scan();
  expect(first.flatMap(({ findings }) => findings)).toMatchObject([{ rule: 'env-lifetime' }]);
  return { folder, cacheFolder, scan, first };
}

/** The built CLI, as a copy that a test may change, with a project and a cache of its own. */
function installed() {
  const [dist, home] = [scratchFolder(), scratchFolder()];
  const folder = scratchFolder({ 'main.cc': faulty });
  cpSync(distFolder, dist, { recursive: true, filter: (file) => !file.endsWith('.map') });
  const lint = (flags = [], env = {}) =>
    opvetJson(['lint', '.', ...flags], {
      cli: path.join(dist, 'cli.js'),
      cwd: folder,
      env: { ...process.env, XDG_CACHE_HOME: home, ...env },
    });
  return { dist, home, folder, lint, entries: () => entriesIn(path.join(home, 'opvet')) };
}

test('lint keeps its work in XDG_CACHE_HOME, and a second scan has none to add', () => {
  const { folder, lint, entries } = installed();
  const first = lint();
  const files = () => entries().map((entry) => statSync(entry).ino);
  const before = files();
  expect([first.exit, before.length]).toEqual([1, 1]);
  expect(lint()).toEqual(first);
  expect(files()).toEqual(before);
  expect(readdirSync(folder)).toEqual(['main.cc']);
});

test('--no-cache neither writes nor reads', () => {
  const { home, lint, entries } = installed();
  const uncached = lint(['--no-cache']);
  expect(readdirSync(home)).toEqual([]);
  expect(lint()).toEqual(uncached);
  const [entry] = entries();
  utimesSync(entry, 1, 1);
  lint(['--no-cache']);
  expect(statSync(entry).mtimeMs).toBe(1000);
});

test('a relative XDG_CACHE_HOME does not lead into the project', () => {
  const { home, folder, lint } = installed();
  lint([], { XDG_CACHE_HOME: 'cache', HOME: home, LOCALAPPDATA: home });
  expect(readdirSync(folder)).toEqual(['main.cc']);
  expect(readdirSync(home)).toHaveLength(1);
});

test('another build of Opvet starts afresh', () => {
  const { dist, lint, entries } = installed();
  lint();
  writeFileSync(path.join(dist, 'analysis.js'), '\n// Another build.\n', { flag: 'a' });
  lint();
  expect(entries()).toHaveLength(2);
});

test('other settings start afresh', async () => {
  const { cacheFolder, scan } = await scanned();
  await scan({ encoding: 'shift_jis' });
  await scan({ exclude: ['vendor'] });
  expect(entriesIn(cacheFolder)).toHaveLength(3);
});

test('an edit that keeps the size and the time of a file is seen', async () => {
  const { folder, scan } = await scanned();
  const file = path.join(folder, 'main.cc');
  const findingsWith = async (storage) => {
    writeFileSync(file, faulty.replace('Ort::Env', `${storage} Ort::Env`));
    utimesSync(file, 1, 1);
    return (await scan())[0].findings.length;
  };
  expect([await findingsWith('      '), await findingsWith('static')]).toEqual([1, 0]);
});

test("an editor's unsaved text does not outlast its window", async () => {
  const { folder, cacheFolder, first } = await scanned();
  const open = () => localLinter({ folders: [folder], cacheFolder });
  const editing = open();
  await editing.update(path.join(folder, 'main.cc'), `\n\n${faulty}`);
  expect(await editing.scan()).not.toEqual(first);
  expect(await open().scan()).toEqual(first);
});

test.each(
  Object.entries({
    empty: (entry) => truncateSync(entry),
    'cut short': (entry) => truncateSync(entry, statSync(entry).size - 9),
    'changed within': (entry) =>
      writeFileSync(entry, readFileSync(entry, 'latin1').replace('outlived', 'outlives'), 'latin1'),
    'a folder': (entry) => [rmSync(entry), mkdirSync(entry)],
  }),
)('an entry that is %s changes no result', async (_, damage) => {
  const { cacheFolder, scan, first } = await scanned();
  entriesIn(cacheFolder).forEach(damage);
  expect(await scan()).toEqual(first);
  expect(await scan()).toEqual(first);
  expect(entriesIn(cacheFolder)).toHaveLength(1);
});

test('a cache that cannot be written changes no result', async () => {
  const { scan, first } = await scanned(path.join(scratchFolder({ file: '' }), 'file/opvet'));
  expect(await scan()).toEqual(first);
});

test('scans that share a cache keep their own results', async () => {
  const cacheFolder = scratchFolder();
  const projects = await Promise.all([scanned(cacheFolder), scanned(cacheFolder)]);
  const [one, other] = entriesIn(cacheFolder);
  cpSync(one, other);
  const twice = [...projects, ...projects];
  expect(await Promise.all(twice.map(({ scan }) => scan()))).toEqual(
    twice.map(({ first }) => first),
  );
  expect(entriesIn(cacheFolder)).toEqual([one, other]);
});

test.runIf(process.getuid?.() === 0)("another user's entry is replaced, not read", async () => {
  const { cacheFolder, scan, first } = await scanned();
  const [entry] = entriesIn(cacheFolder);
  chownSync(entry, 65534, 65534);
  expect(await scan()).toEqual(first);
  expect(statSync(entry)).toMatchObject({ uid: 0, mode: 0o100600 });
});

test.each([
  ['bytes', 4, cacheLimits.bytes / 4],
  ['entries', cacheLimits.entries, 1],
])('past the limit of %s, the entry used longest ago goes', async (_, count, size) => {
  const names = Array.from({ length: count }, (_, age) => `scan-${String(age).padStart(40, '0')}`);
  const cacheFolder = scratchFolder({ 'notes.txt': '' });
  names.forEach((name, age) => {
    const entry = path.join(cacheFolder, name);
    writeFileSync(entry, '');
    truncateSync(entry, size);
    utimesSync(entry, 1000 - age, 1000 - age);
  });
  await scanned(cacheFolder);
  const left = readdirSync(cacheFolder);
  expect(['notes.txt', ...names].filter((name) => !left.includes(name))).toEqual([names.at(-1)]);
  expect(left).toHaveLength(count + 1);
});
