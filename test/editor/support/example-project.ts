import { cpSync, readFileSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { buildExamples, examplesFolder } from '../../../scripts/examples.mjs';
import { scratchFolder } from '../../support/scratch';

/** A copy of examples/, with its plugins compiled into a git-ignored build folder. */
export async function exampleProject() {
  const folder = path.join(scratchFolder(), 'examples');
  const filter = (source) => source !== path.join(examplesFolder, 'build');
  cpSync(examplesFolder, folder, { recursive: true, filter });
  writeFileSync(path.join(folder, '.gitignore'), 'build/\n');
  await buildExamples(path.join(folder, 'build'));
  return folder;
}

/** The number of the last line of a file that holds some text. */
export function lineOf(file, text) {
  const lines = readFileSync(file, 'utf8').split('\n');
  return lines.findLastIndex((line) => line.includes(text)) + 1;
}
