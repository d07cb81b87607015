import path from 'node:path';
import { casesFileEnding } from '../../data/case';
import type { Exclusion } from '../../data/settings';
import { walkFolder } from '../files/walk';
import type { WalkOptions } from '../files/walk';
import { excluder, onceEach } from '../source/source-files';

/** macOS leaves a binary `._name` beside each file on a foreign disk, and Emacs a `.#name`. */
const isCasesFile = (name: string) => name.endsWith(casesFileEnding) && !/^\.[_#]/.test(name);

/** Absolute and sorted. Git-ignored folders are searched, since a case may lie beside a build. */
export async function findCasesFiles(
  folder: string,
  exclude?: Exclusion[],
  options: Pick<WalkOptions, 'onSkip' | 'signal'> = {},
): Promise<string[]> {
  const isExcluded = excluder(folder, exclude);
  const passesOver = (relative: string) =>
    path.basename(relative) === 'site-packages' || isExcluded(relative);
  return onceEach(await walkFolder(folder, { ...options, isWanted: isCasesFile, passesOver }));
}
