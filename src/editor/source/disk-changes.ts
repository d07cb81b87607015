// Tells the project which of its files changed on disk. Events are checked against a listing, as
// a build makes thousands for ignored files, and a folder that moves makes one for all that it holds.
import path from 'node:path';
import * as vscode from 'vscode';
import { isSourceFile } from '../../engine';
import { debounce } from '../debounce';
import type { Log } from '../log';

export interface DiskListener {
  /** The project's source files as they are now. */
  list(): Promise<string[]>;
  touch: (file: string) => void;
  restart: () => void;
}

/** Past this many files, as after a change of branch, starting over is quicker than taking each. */
const mostSingleUpdates = 20;

export function watchSourceFiles(listener: DiskListener, log: Log) {
  const changed = new Set<string>();
  let listing: Promise<Set<string>> | undefined;
  let listingIsStale = false;

  function relist(): Promise<Set<string>> {
    listingIsStale = false;
    const files = listener.list().catch((error: unknown) => {
      log.error(error);
      return [];
    });
    return (listing = files.then((all) => new Set(all)));
  }

  async function report(): Promise<void> {
    const files = [...changed];
    changed.clear();
    const [before, after] = await Promise.all([listing, listingIsStale ? relist() : listing]);
    if (!before || !after) return;
    const affected = new Set([
      ...files.filter((file) => after.has(file)),
      ...[...after].filter((file) => !before.has(file)),
      ...[...before].filter((file) => !after.has(file)),
    ]);
    if (affected.size > mostSingleUpdates) listener.restart();
    else affected.forEach(listener.touch);
  }

  const soon = debounce(300, () => void report().catch(log.error));

  function onEvent({ fsPath }: vscode.Uri, cameOrWent: boolean): void {
    if (!listing) return;
    if (path.basename(fsPath) === '.gitignore') listener.restart();
    else if (isSourceFile(fsPath)) changed.add(fsPath);
    else if (!cameOrWent) return;
    listingIsStale ||= cameOrWent;
    soon.schedule();
  }

  const watcher = vscode.workspace.createFileSystemWatcher('**');
  const parts = vscode.Disposable.from(
    soon,
    watcher,
    watcher.onDidCreate((uri) => onEvent(uri, true)),
    watcher.onDidDelete((uri) => onEvent(uri, true)),
    watcher.onDidChange((uri) => onEvent(uri, false)),
  );
  return {
    /** Call when a linter starts. Until the first one, events cost nothing. */
    begin: () => void relist(),
    dispose: () => void parts.dispose(),
  };
}
