import { readFileSync, symlinkSync } from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { examplesFolder } from '../../scripts/examples.mjs';
import { opvet, opvetJson } from '../support/cli';
import { scratchFolder } from '../support/scratch';

const host = readFileSync(path.join(examplesFolder, 'host/host.c'), 'utf8');

test('finds the two bugs of the example, in lines that a terminal can link', () => {
  const { status, stdout } = opvet(['lint', 'host'], { cwd: examplesFolder });
  expect(status).toBe(1);
  expect(stdout.match(/^\S+: \w+|\[[\w-]+\]$/gm)).toEqual([
    'host/host.c:20:9: warning',
    '[double-env]',
    'host/host.c:30:3: error',
    '[unsafe-unload]',
  ]);
});

test('rules can be switched off, and files left out', () => {
  const cwd = scratchFolder({
    'a/host.c': host,
    'b/host.c': host,
    'c/host.c': host,
    '.gitignore': 'c/',
  });
  const report = opvetJson(['lint', '.', '--exclude', 'b/**', '--rule', 'unsafe-unload=off'], {
    cwd,
  });
  expect(report).toMatchObject({
    exit: 1,
    sourceFiles: 1,
    findings: [{ rule: 'double-env', location: { path: path.join(cwd, 'a/host.c'), line: 20 } }],
  });
});

test.each([
  'vendor',
  'src/vendor/**',
  './src/vendor',
  '*/vendor',
  '**/src/vendor/**',
  '$/src/vendor',
])('in src, --exclude %s leaves the vendor out', (glob) => {
  const cwd = scratchFolder({ 'src/own.c': '', 'src/vendor/host.c': host });
  const report = opvetJson(['lint', 'src', '--exclude', glob.replace('$', cwd)], { cwd });
  expect(report).toMatchObject({ exit: 0, sourceFiles: 1 });
});

test('a folder that is named is checked even if a glob covers it, and a linked file only once', () => {
  const cwd = scratchFolder({ 'test/a/host.c': host, 'test/b/own.c': '' });
  symlinkSync('../a/host.c', path.join(cwd, 'test/b/host.c'));
  expect(opvetJson(['lint', 'test/b', 'test/a', '--exclude', '**/test/**'], { cwd })).toMatchObject(
    {
      sourceFiles: 2,
      findings: Array(2).fill({ location: { path: path.join(cwd, 'test/a/host.c') } }),
    },
  );
});

test('correct code exits with 0', () => {
  expect(opvet(['lint', 'ort-ops', 'mxnet-ops'], { cwd: examplesFolder })).toMatchObject({
    status: 0,
    stdout: 'No findings in 2 files.\n',
  });
});

test.each([
  ['a missing path', 'absent'],
  ['a folder without source', '.'],
  ['a file that is too large', 'huge.c'],
])('%s is no pass', (_, target) => {
  const cwd = scratchFolder(target === 'huge.c' ? { 'huge.c': host.repeat(5000) } : {});
  expect(opvet(['lint', target], { cwd }).status).toBe(2);
});
