// Opvet, its temporary folder and the project, all in folders whose names some program would misread.
import { spawnSync } from 'node:child_process';
import { copyFileSync, cpSync, mkdirSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { fileURLToPath } from 'node:url';
import { beforeAll, describe, expect, test } from 'vitest';
import { examplesFolder } from '../../scripts/examples.mjs';
import { expandLibraryPatterns } from '../../src/engine/files/discovery';
import { model, node } from '../model/support/encode';
import { distFolder, opvet, opvetJson } from '../support/cli';
import { compileLibrary, compileProgram } from '../support/compile';
import { inspect, names } from '../support/inspect';
import { describeWith } from '../support/needs';
import { ortPlugin } from '../support/plugins';
import { scratchFolder } from '../support/scratch';
import { awkwardName } from './support/awkward';

const host = `#include <dlfcn.h>
  int main(int count, char **words) {
    void *plugin = dlopen(words[1], RTLD_NOW);
    if (!plugin) return 9;
    dlclose(plugin);
  }`;
const leavesHandler = `int helper(void);
  static void handle(int number) { helper(); }
  __attribute__((constructor)) static void start(void) { signal(SIGUSR2, handle); }`;

describe.each([
  ['punctuation and other scripts', awkwardName],
  ['a backslash', 'back\\slash'],
  ['a line break', 'line\nbreak'],
])('in folders with %s', (_, name) => {
  const home = path.join(scratchFolder(), name);
  const [installed, temporary, project] = ['opvet', 'tmp', 'project'].map((each) =>
    path.join(home, each),
  );
  const [build, dependencies] = [name, `${name} deps`].map((each) => path.join(project, each));
  const plugin = path.join(build, `lib${name}.so`);
  const searchPath = ['--search-path', dependencies];

  beforeAll(async () => {
    cpSync(distFolder, installed, { recursive: true, filter: (file) => !file.endsWith('.map') });
    mkdirSync(temporary);
    await compileLibrary('int helper(void) { return 1; }', {
      folder: dependencies,
      name: 'libhelper.so',
    });
    await ortPlugin(undefined, {
      above: leavesHandler,
      folder: build,
      name: path.basename(plugin),
      flags: [`-L${dependencies}`, '-lhelper'],
    });
    await compileProgram(host, { folder: project, name: `${name} host` });
    copyFileSync(path.join(examplesFolder, 'host/host.c'), path.join(project, `${name}.c`));
    writeFileSync(path.join(project, `${name}.onnx`), model([node('test::Only')]));
  });

  function run(command, args, format = 'json') {
    const output = path.join(project, `${name}.${format}`);
    const { status, stderr } = spawnSync(
      process.execPath,
      [path.join(installed, 'cli.js'), command, '--format', format, '--output', output, ...args],
      { cwd: project, encoding: 'utf8', env: { ...process.env, TMPDIR: temporary } },
    );
    expect([stderr, readdirSync(temporary)]).toEqual(['', []]);
    return { status, ...JSON.parse(readFileSync(output, 'utf8')) };
  }
  const rulesIn = ({ findings }) => findings.map(({ rule }) => rule);

  test('inspect finds the plugin, and loads it through a search path', () => {
    expect(run('inspect', ['.', ...searchPath])).toMatchObject({
      status: 0,
      libraries: [{ path: plugin, operators: [{ name: 'Only' }] }],
    });
  });

  test('a missing dependency is looked for in the project', () => {
    const [{ dependencies: tree }] = run('inspect', [plugin]).libraries;
    expect(tree[0].elsewhere).toBe(path.join(dependencies, 'libhelper.so'));
  });

  test('check watches the plugin, and places its fault', () => {
    const report = run('check', [plugin, ...searchPath]);
    expect(report.checks[0]).toMatchObject({ name: 'load-unload', status: 'failed' });
    expect(report.findings).toMatchObject([
      { rule: 'unsafe-unload', location: { line: expect.any(Number) } },
    ]);
  });

  test('trace watches the program', () => {
    const report = run('trace', [...searchPath, '--', `./${name} host`, plugin]);
    expect([report.program.ending, rulesIn(report)]).toEqual([
      'exited with status 0',
      ['unsafe-unload'],
    ]);
  });

  test('model finds its operator', () => {
    const report = run('model', [...searchPath, '--', `${name}.onnx`, plugin]);
    expect([report.status, report.model.operators[0].status]).toEqual([0, 'supplied']);
  });

  // The glob library takes a backslash for a separator.
  if (name.includes('\\')) return;

  test('lint finds the source, and SARIF leads back to it', () => {
    const [{ results, originalUriBaseIds }] = run('lint', ['.'], 'sarif').runs;
    const { uri } = results[0].locations[0].physicalLocation.artifactLocation;
    expect(fileURLToPath(new URL(uri, originalUriBaseIds.SRCROOT.uri))).toBe(
      path.join(project, `${name}.c`),
    );
  });

  test('a glob of opvet.libraries finds the plugin', async () => {
    expect(await expandLibraryPatterns(['*.so'], build)).toEqual([plugin]);
  });
});

const sanitizer = spawnSync('gcc', ['-print-file-name=libasan.so'], { encoding: 'utf8' }).stdout;

describeWith({ libasan: sanitizer?.startsWith('/') }, 'a library that must be preloaded', () => {
  test('may be in such a folder', async () => {
    const folder = path.join(scratchFolder(), awkwardName);
    const plugin = await ortPlugin(undefined, {
      folder,
      flags: ['-fsanitize=address', '-Wl,-rpath,$ORIGIN'],
    });
    const { name } = (await inspect(plugin)).library.dependencies[0];
    copyFileSync(sanitizer.trim(), path.join(folder, name));

    const { library } = await inspect(plugin);
    expect(library.dependencies[0].path).toBe(path.join(folder, name));
    expect([library.output, names(library.operators)]).toEqual([undefined, ['Only']]);
  });
});

test.each([
  ['lint', 'a.c'],
  ['inspect', 'liba.so'],
])('%s reports a file or folder whose name is not UTF-8 as skipped', async (command, name) => {
  const cwd = scratchFolder();
  const inLatin1 = (rest) => Buffer.concat([Buffer.from(`${cwd}/`), Buffer.from(rest, 'latin1')]);
  writeFileSync(inLatin1(`é${name}`), '');
  mkdirSync(inLatin1('è'));
  expect(opvet([command, '.'], { cwd })).toMatchObject({
    status: 2,
    stderr: expect.stringContaining('not UTF-8'),
  });
  writeFileSync(path.join(cwd, 'good.c'), '');
  await ortPlugin(undefined, { folder: cwd });
  expect(
    opvetJson([command, '.'], { cwd }).skipped.map((each) => path.basename(each.path)),
  ).toEqual(['\ufffd', `\ufffd${name}`]);
});
