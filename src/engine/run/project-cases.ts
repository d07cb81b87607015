// The cases of a command: those of the named files, or else the project's.
import path from 'node:path';
import type { Case } from '../../data/case';
import type { Location } from '../../data/finding';
import { InputError } from '../../data/input-error';
import { findCasesFiles, readCasesFile } from '../cases';
import type { Configuration } from '../configuration/configuration';
import { fileKind } from '../files/file-kind';
import { typedPath } from './repeat';

export function placeText({ path: file, line, column }: Location): string {
  const parts = [typedPath(file, { folders: [process.cwd()] }), line, column];
  return parts.filter((part) => part !== undefined).join(':');
}

/** Throws an InputError with the line of each mistake. */
export async function projectCases(named: string[], configuration: Configuration): Promise<Case[]> {
  const { folders, exclude } = configuration;
  for (const file of named.filter((each) => fileKind(each) !== 'file'))
    throw new InputError(`There is no file ${file}.`);
  // The last folder holds the others.
  const root = folders.at(-1);
  const paths =
    named.length > 0 || root === undefined ? named : await findCasesFiles(root, exclude);
  const files = [...new Set(paths.map((file) => path.resolve(file)))].map((file) =>
    readCasesFile(file),
  );
  const mistakes = files.flatMap((file) => file.mistakes);
  if (mistakes.length === 0) return files.flatMap(({ cases }) => cases);
  throw new InputError(
    mistakes.map(({ location, message }) => `${placeText(location)}: ${message}`).join('\n'),
  );
}
