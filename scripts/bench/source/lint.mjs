// Times `opvet lint` of a folder against tree-sitter's bare parse of its files, with and without the cache.
import treeSitter from '@vscode/tree-sitter-wasm';
import { appendFileSync, readFileSync } from 'node:fs';
import path from 'node:path';
import { distFolder, importSource, medianTimes, opvet, peakMegabytes, ratio } from '../measure.mjs';

const editedFiles = 9;

export async function bareParser() {
  await treeSitter.Parser.init({ locateFile: (name) => path.join(distFolder, name) });
  const parser = new treeSitter.Parser();
  parser.setLanguage(await treeSitter.Language.load(path.join(distFolder, 'tree-sitter-cpp.wasm')));
  return (text) => parser.parse(text).delete();
}

export function lint(folder, flags = [], options = {}) {
  const args = ['lint', folder, '--no-config', '--format', 'json', ...flags];
  return JSON.parse(opvet(args, { statuses: [0, 1], ...options }).stdout);
}

/** Gives an edit of the next of some files, which are spread evenly over `files`. */
function editorOf(files) {
  let edits = 0;
  return () => {
    const share = ((edits++ % editedFiles) + 0.5) / editedFiles;
    appendFileSync(files[Math.floor(share * files.length)], `\nint edit${edits}() { return 0; }\n`);
  };
}

/** It edits the folder's files. */
export async function lintRows(folder, parse, uncachedLimit) {
  const { listSourceFiles } = await importSource('engine/source/source-files.ts');
  const files = await listSourceFiles(folder);
  const [parsing, uncached] = await medianTimes(
    [
      () => files.forEach((file) => parse(readFileSync(file, 'utf8'))),
      () => lint(folder, ['--no-cache']),
    ],
    { rounds: 3 },
  );
  // This is the first scan, which fills the cache.
  const memory = peakMegabytes(['lint', folder, '--no-config'], { statuses: [0, 1] });
  const users = files.filter((file) => /\bOrt|dlopen/.test(readFileSync(file, 'utf8')));
  const [editAny, editUser] = [files, users.length > 0 ? users : files].map(editorOf);
  const after = (edit) => () => {
    edit?.();
    lint(folder);
  };
  const [unchanged, anyChanged, userChanged] = await medianTimes(
    [after(), after(editAny), after(editUser)],
    { rounds: editedFiles },
  );
  const count = files.length.toLocaleString('en');
  return [
    ratio(
      `Lint of ${count} files with no cache, to parsing them`,
      uncached,
      parsing,
      uncachedLimit,
    ),
    ratio('A second scan, unchanged, to a lint with no cache', unchanged, uncached, 0.25),
    ratio('The same, with one file changed', anyChanged, uncached, 0.25),
    ratio('The same, when that file uses the runtime', userChanged, uncached),
    { name: 'Memory of the first scan', value: memory, unit: 'MB', limit: 400 },
  ];
}
