// The walkthrough's example: its copy and its build.
import { readFileSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { afterEach, expect, test, vi } from 'vitest';
import { examplesFolder } from '../../scripts/examples.mjs';
import { findProgram } from '../../src/binary/programs';
import { buildExample, copyExample, exampleFiles } from '../../src/engine/example';
import { readLibrary } from '../../src/engine/load/read-library';
import { opvetJson } from '../support/cli';
import { describeWith } from '../support/needs';
import { scratchFolder } from '../support/scratch';

afterEach(() => vi.unstubAllEnvs());

async function freshCopy() {
  const folder = path.join(scratchFolder(), `it's "é" $HOME`);
  await copyExample(examplesFolder, folder);
  return folder;
}

test('a copy builds by itself, in a folder of any name', async () => {
  const { libraries, findings } = await opvetJson([
    'inspect',
    await buildExample(await freshCopy()),
  ]);
  expect(libraries[0].operators.map(({ name }) => name)).toEqual(['Twice', 'Shift', 'Total']);
  expect(findings).toEqual([]);
});

test('copying keeps a file that is there, and adds those that are not', async () => {
  const folder = scratchFolder({ [exampleFiles.host]: 'mine' });
  await copyExample(examplesFolder, folder);
  const read = (name) => readFileSync(path.join(folder, name), 'utf8');
  expect(read(exampleFiles.host)).toBe('mine');
  expect(read(exampleFiles.plugin)).toContain('RegisterCustomOps');
});

test('a folder that cannot be made is named', async () => {
  const folder = path.join(scratchFolder({ taken: '' }), 'taken');
  await expect(copyExample(examplesFolder, folder)).rejects.toThrow(
    `The example cannot be copied to ${folder}: ENOTDIR`,
  );
});

test.each([
  ['linux', 'Install gcc or clang'],
  ['darwin', 'xcode-select'],
  ['win32', 'MinGW-w64'],
])('with no compiler on %s, says how to get one', async (platform, advice) => {
  vi.stubEnv('PATH', scratchFolder());
  await expect(buildExample(await freshCopy(), platform)).rejects.toThrow(
    new RegExp(`needs a C compiler.*${advice}`),
  );
});

const mingw = findProgram('x86_64-w64-mingw32-gcc') ?? findProgram('x86_64-w64-mingw32-gcc-win32');

describeWith({ 'mingw-w64': mingw }, 'the build for Windows', () => {
  test('finds gcc.exe, and gives a DLL that exports the entry point', async () => {
    const tools = scratchFolder();
    writeFileSync(path.join(tools, 'gcc.exe'), `#!/bin/sh\nexec '${mingw}' "$@"`, { mode: 0o755 });
    vi.stubEnv('PATH', tools + path.delimiter + process.env.PATH);
    const dll = await buildExample(await freshCopy(), 'win32');
    expect(path.basename(dll)).toBe('ort_ops.dll');
    expect((await readLibrary(dll)).library.kind).toBe('ort-custom-ops');
  });
});
