import { mkdirSync } from 'node:fs';
import path from 'node:path';
import { cacheFor, compile, compileShared } from '../../scripts/compile.mjs';
import { cachedSource } from '../../scripts/object-cache.mjs';
import { scratchFolder } from './scratch';

async function saveSource(text, output, language) {
  const name = `${path.parse(output).name}.${language}`;
  mkdirSync(path.dirname(output), { recursive: true });
  const cache = cacheFor(name);
  return cache ? cachedSource(cache, name, text) : path.join(scratchFolder({ [name]: text }), name);
}

/** Compiles source text into `folder`/`name`. `language` is `c` or `cc`. */
export async function compileLibrary(
  text,
  { name = 'libplugin.so', folder = scratchFolder(), flags = [], language = 'c' } = {},
) {
  const output = path.join(folder, name);
  return compileShared(await saveSource(text, output, language), output, flags);
}

export async function compileProgram(
  text,
  { name = 'program', folder = scratchFolder(), flags = [], language = 'c' } = {},
) {
  const output = path.join(folder, name);
  return compile(await saveSource(text, output, language), output, flags);
}
