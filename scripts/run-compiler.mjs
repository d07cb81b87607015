import { execFile } from 'node:child_process';
import { promisify } from 'node:util';

/** Gives what the compiler printed. */
export async function runCompiler(compiler, args) {
  try {
    return (await promisify(execFile)(compiler, args, { maxBuffer: Infinity })).stdout;
  } catch (error) {
    if (error.code !== 'ENOENT') throw error;
    throw new Error(`There is no compiler "${compiler}" on PATH.`, { cause: error });
  }
}
