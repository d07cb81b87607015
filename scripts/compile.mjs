import { execFile } from 'node:child_process';
import path from 'node:path';
import { promisify } from 'node:util';
import { root } from './paths.mjs';

export const exampleHeaders = path.join(root, 'examples/include');

export async function runCompiler(compiler, args) {
  try {
    await promisify(execFile)(compiler, args);
  } catch (error) {
    if (error.code !== 'ENOENT') throw error;
    throw new Error(`There is no compiler "${compiler}" on PATH.`, { cause: error });
  }
}

/** Compiles one C or C++ file with the machine's compiler, with the examples' headers in reach. */
export async function compile(source, output, flags = []) {
  const isC = source.endsWith('.c');
  const compiler = isC ? (process.env.CC ?? 'cc') : (process.env.CXX ?? 'c++');
  const standard = isC ? '-std=gnu11' : '-std=gnu++17';
  const args = [standard, '-g', '-pthread', `-I${exampleHeaders}`, source, '-o', output, ...flags];
  await runCompiler(compiler, args);
  return output;
}

export function compileShared(source, output, flags = []) {
  return compile(source, output, ['-shared', '-fPIC', ...flags]);
}
