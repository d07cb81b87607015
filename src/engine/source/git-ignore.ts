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

const options = { ignorecase: process.platform !== 'linux', allowRelativePaths: true };

function readIgnoreFile(folder: string): IgnoreFile[] {
  const file = path.join(folder, '.gitignore');
  if (fileKind(file) !== 'file') return [];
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

/** The same patterns, but for a folder that a nearer file has let in again. */
function admitting(outer: IgnoreFile, folder: string): IgnoreFile {
  if (!verdictOf(outer, folder, true).ignored) return outer;
  const steps = path.relative(outer.folder, folder).split(path.sep);
  const literal = steps.join('/').replace(/[\\*?[\]]/g, '\\$&');
  return { ...outer, patterns: ignore(options).add(outer.patterns).add(`!/${literal}/`) };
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

  function inherited(folder: string): IgnoreFile[] {
    const outer = folder === outermost ? [] : inForce(path.dirname(folder));
    if (folder.length > top.length) return outer.map((each) => admitting(each, folder));
    // The user has named `top`, which overrules a file that ignores whatever is in it.
    const anything = path.join(top, 'any name at all');
    return outer.filter((each) => !verdictOf(each, anything, false).ignored);
  }

  /** Nearest first. */
  function inForce(folder: string): IgnoreFile[] {
    const files = known.get(folder) ?? [...readIgnoreFile(folder), ...inherited(folder)];
    known.set(folder, files);
    return files;
  }

  return (file, isFolder) =>
    inForce(path.dirname(file))
      .map((each) => verdictOf(each, file, isFolder))
      .find(({ ignored, unignored }) => ignored || unignored)?.ignored ?? false;
}
