import { mkdirSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { compile, compileShared } from '../../scripts/compile.mjs';
import { scratchFolder } from './scratch';

function saveSource(text, output, language) {
  const source = path.join(scratchFolder(), `${path.parse(output).name}.${language}`);
  writeFileSync(source, text);
  mkdirSync(path.dirname(output), { recursive: true });
  return source;
}

/** Compiles source text into `folder`/`name`. `language` is `c` or `cc`. */
export function compileLibrary(
  text,
  { name = 'libplugin.so', folder = scratchFolder(), flags = [], language = 'c' } = {},
) {
  const output = path.join(folder, name);
  return compileShared(saveSource(text, output, language), output, flags);
}

export function compileProgram(
  text,
  { name = 'program', folder = scratchFolder(), flags = [], language = 'c' } = {},
) {
  const output = path.join(folder, name);
  return compile(saveSource(text, output, language), output, flags);
}
