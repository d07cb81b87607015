import { execFileSync } from 'node:child_process';
import { existsSync } from 'node:fs';
import path from 'node:path';
import { compileShared } from '../../scripts/compile.mjs';
import { findProgram } from '../../src/binary/programs';
import { oldRelease } from '../support/runtimes';
import { scratchFolder } from '../support/scratch';

export const fixture = (name) => path.join(import.meta.dirname, name);

/** With the oldest headers, so that it runs on every runtime. */
export const buildPlugin = (name, ...flags) =>
  compileShared(fixture(name), path.join(scratchFolder(), 'plugin.so'), [
    ...oldRelease.include,
    '-fno-gnu-unique',
    ...flags,
  ]);

/** The number of the first line that has `text`. */
export const lineWith = (source, text) =>
  source.split('\n').findIndex((line) => line.includes(text)) + 1;

function runtimeOfClang() {
  if (!findProgram('clang')) return undefined;
  const folder = execFileSync('clang', ['-print-runtime-dir'], { encoding: 'utf8' }).trim();
  return existsSync(folder) ? folder : undefined;
}

export const clangRuntime = runtimeOfClang();
export const needsClang = { 'clang and libclang-rt-dev': clangRuntime };

/** Compiles C text with a compiler of the test's choice, from the file's own folder as make does. */
export function compileWith(compiler, source, flags) {
  const cwd = scratchFolder({ 'main.c': source });
  const headers = `-I${path.join(import.meta.dirname, '../../examples/include')}`;
  execFileSync(compiler, ['-g', '-w', '-pthread', headers, 'main.c', '-o', 'out', ...flags], {
    cwd,
  });
  return path.join(cwd, 'out');
}
