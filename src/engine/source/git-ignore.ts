// What the .gitignore files in and above a folder leave out of it.
import { existsSync, readFileSync } from 'node:fs';
import path from 'node:path';
import ignore from 'ignore';
import type { Ignore } from 'ignore';
import { fileKind } from '../files/file-kind';

interface IgnoreFile {
  folder: string;
  patterns: Ignore;
}

function readIgnoreFile(folder: string): IgnoreFile[] {
  const file = path.join(folder, '.gitignore');
  if (fileKind(file) !== 'file') return [];
  const options = { ignorecase: process.platform !== 'linux', allowRelativePaths: true };
  try {
    return [{ folder, patterns: ignore(options).add(readFileSync(file, 'utf8')) }];
  } catch {
    // Git too goes on without one that it cannot read.
    return [];
  }
}

function verdictOf({ folder, patterns }: IgnoreFile, file: string, isFolder: boolean) {
  return patterns.test(path.relative(folder, file) + (isFolder ? '/' : ''));
}

/** The top of the repository that holds `folder`. */
function repositoryOf(folder: string): string | undefined {
  if (existsSync(path.join(folder, '.git'))) return folder;
  return path.dirname(folder) === folder ? undefined : repositoryOf(path.dirname(folder));
}

/** A test of absolute paths below `top`, for a caller that does not enter an ignored folder. */
export function gitIgnorer(top: string): (file: string, isFolder: boolean) => boolean {
  const outermost = repositoryOf(top) ?? top;
  const known = new Map<string, IgnoreFile[]>();

  /** Nearest first. One that ignores the folder has been overruled, by another or by the user naming it. */
  function inForce(folder: string): IgnoreFile[] {
    const outer = () => (folder === outermost ? [] : inForce(path.dirname(folder)));
    const files = known.get(folder) ?? [
      ...readIgnoreFile(folder),
      ...outer().filter((each) => !verdictOf(each, folder, true).ignored),
    ];
    known.set(folder, files);
    return files;
  }

  return (file, isFolder) =>
    inForce(path.dirname(file))
      .map((each) => verdictOf(each, file, isFolder))
      .find(({ ignored, unignored }) => ignored || unignored)?.ignored ?? false;
}
