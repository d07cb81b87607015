// Walks a folder. Globbers miss a path that holds a backslash or a line break, say nothing of what
// they could not read, and cannot be stopped.
import { accessSync, constants } from 'node:fs';
import type { Dirent } from 'node:fs';
import { readdir } from 'node:fs/promises';
import path from 'node:path';
import { messageOf } from '../../data/input-error';
import { isWithin } from '../../data/paths';
import type { SkippedFile } from '../../data/report';
import { fileKind } from './file-kind';
import { libraryPath } from '../../binary/library-path';

/** Enough to keep the file system busy, and to leave room for other work between them. */
const foldersAtOnce = 16;

export interface WalkOptions {
  isWanted: (fileName: string) => boolean;
  /** Gets each folder and wanted file, by its path from the top. */
  passesOver: (relative: string, isFolder: boolean) => boolean;
  /** `build` and `bazel-bin` are often links. Deeper links are never followed, as they may loop. */
  followsTopLinks?: boolean;
  /** Gets each folder that cannot be read, or is only linked to, and each folder or wanted file that cannot be opened. */
  onSkip?: (skipped: SkippedFile) => void;
  signal?: AbortSignal;
}

async function leadsOutwards(link: string, home: string): Promise<boolean> {
  const target = await libraryPath(link);
  return !isWithin(target, home) && fileKind(target) === 'folder';
}

/** Node replaces the bytes of a name that are not UTF-8, and the result names no file. */
const isMisnamed = (file: string) => path.basename(file).includes('\ufffd') && !fileKind(file);

/** The wanted files and links to files, absolute and sorted. */
export async function walkFolder(folder: string, options: WalkOptions): Promise<string[]> {
  const { isWanted, passesOver, followsTopLinks, onSkip, signal } = options;
  const home = await libraryPath(folder);
  const found: string[] = [];
  const waiting = [''];

  async function entriesOf(parent: string): Promise<Dirent[]> {
    const absolute = path.resolve(folder, parent);
    try {
      // A folder can let its names be read, and not its files.
      accessSync(absolute, constants.X_OK);
      return await readdir(absolute, { withFileTypes: true });
    } catch (error) {
      if (fileKind(absolute))
        onSkip?.({ path: absolute, reason: `The folder cannot be read: ${messageOf(error)}` });
      return [];
    }
  }

  async function tellIfNotFollowed(link: string, relative: string): Promise<void> {
    if (!onSkip || !(await leadsOutwards(link, home)) || passesOver(relative, true)) return;
    if (!isWithin(home, await libraryPath(link)))
      onSkip({ path: link, reason: 'It is a link to a folder elsewhere. To check it, name it.' });
  }

  async function visit(parent: string): Promise<void> {
    for (const entry of await entriesOf(parent)) {
      const mayFollow = followsTopLinks === true && parent === '' && entry.isSymbolicLink();
      const isFolder =
        entry.isDirectory() ||
        (mayFollow && (await leadsOutwards(path.join(folder, entry.name), home)));
      const relative = path.join(parent, entry.name);
      const file = path.resolve(folder, relative);
      if (!isFolder && entry.isSymbolicLink()) await tellIfNotFollowed(file, relative);
      if (!isFolder && !isWanted(entry.name)) continue;
      if (entry.name === '.git' || passesOver(relative, isFolder)) continue;
      if (isMisnamed(file)) onSkip?.({ path: file, reason: 'Its name is not UTF-8. Rename it.' });
      else if (isFolder) waiting.push(relative);
      else if (entry.isFile() || fileKind(file) === 'file') found.push(file);
      else if (!fileKind(file))
        onSkip?.({ path: file, reason: 'It is a link that leads nowhere.' });
    }
  }

  while (waiting.length > 0) {
    signal?.throwIfAborted();
    await Promise.all(waiting.splice(-foldersAtOnce).map(visit));
  }
  return found.sort();
}
