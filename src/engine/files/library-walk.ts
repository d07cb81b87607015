// Walks a folder for files that are named like shared libraries. Globbers miss a path that holds a
// backslash or a line break, and cannot be stopped.
import type { Dirent } from 'node:fs';
import { readdir, realpath } from 'node:fs/promises';
import path from 'node:path';
import { fileKind } from './file-kind';
import { libraryPath } from './library-path';

export const libraryGlob = '**/*.{so,so.*,dylib,dll}';
const libraryName = /\.(so(\.\d+)*|dylib|dll)$/;

/** Enough to keep the file system busy, and to leave room for other work between them. */
const foldersAtOnce = 16;

export interface WalkOptions {
  /** Gets each folder and library, by its path from the top. */
  passesOver: (relative: string) => boolean;
  signal?: AbortSignal;
}

/** `build` and `bazel-bin` are often links. Deeper links are not followed, as they may loop. */
async function isLinkOutwards(link: string, home: string): Promise<boolean> {
  const target = await libraryPath(link);
  return path.relative(target, home).startsWith('..') && fileKind(target) === 'folder';
}

/** Absolute and sorted. A folder that cannot be read counts as empty. */
export async function walkForLibraries(
  folder: string,
  { passesOver, signal }: WalkOptions,
): Promise<string[]> {
  const home = await realpath(folder);
  const found: string[] = [];
  const waiting = [''];

  async function visit(parent: string): Promise<void> {
    const reading = readdir(path.join(folder, parent), { withFileTypes: true });
    for (const entry of await reading.catch((): Dirent[] => [])) {
      const isFolder =
        entry.isDirectory() ||
        (parent === '' &&
          entry.isSymbolicLink() &&
          (await isLinkOutwards(path.join(folder, entry.name), home)));
      if (!isFolder && !libraryName.test(entry.name)) continue;
      const relative = path.join(parent, entry.name);
      if (entry.name === '.git' || passesOver(relative)) continue;
      if (isFolder) waiting.push(relative);
      else if (fileKind(path.join(folder, relative)) === 'file') found.push(relative);
    }
  }

  while (waiting.length > 0) {
    signal?.throwIfAborted();
    await Promise.all(waiting.splice(-foldersAtOnce).map(visit));
  }
  return found.map((relative) => path.resolve(folder, relative)).sort();
}
