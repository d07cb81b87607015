import path from 'node:path';
import { cachedObject } from './object-cache.mjs';
import { root } from './paths.mjs';
import { runCompiler } from './run-compiler.mjs';

export const exampleHeaders = path.join(root, 'examples/include');

/** Set for tests alone. */
const fixtureCache = process.env.OPVET_FIXTURE_CACHE;

/** The cache that a file goes through, if any. C compiles about as fast as it is looked up. */
export const cacheFor = (source) => (source.endsWith('.c') ? undefined : fixtureCache);

/** Compiles one C or C++ file with the machine's compiler, with the examples' headers in reach. */
export async function compile(source, output, flags = []) {
  const isC = source.endsWith('.c');
  const compiler = isC ? (process.env.CC ?? 'cc') : (process.env.CXX ?? 'c++');
  const usual = [isC ? '-std=gnu11' : '-std=gnu++17', '-g', '-pthread', `-I${exampleHeaders}`];
  const cache = cacheFor(source);
  const object = cache && (await cachedObject(cache, compiler, source, [...usual, ...flags]));
  await runCompiler(compiler, [...usual, object || source, '-o', output, ...flags]);
  return output;
}

export function compileShared(source, output, flags = []) {
  return compile(source, output, ['-shared', '-fPIC', ...flags]);
}
