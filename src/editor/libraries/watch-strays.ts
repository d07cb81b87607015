// Notices a missing dependency that is built into a folder which is not searched, so that its row can offer that folder.
import path from 'node:path';
import * as vscode from 'vscode';
import { flatten } from '../../data/links';
import { libraryGlob } from '../../engine';
import { debounce } from '../debounce';
import type { Log } from '../log';
import type { LibraryStore } from './library-store';

export function watchStrays(store: LibraryStore, log: Log): vscode.Disposable {
  const built = new Set<string>();

  const soon = debounce(700, () => {
    for (const { path: library, inspection } of store.entries()) {
      const isAwaited = flatten(inspection?.library.dependencies).some(
        ({ dependency: { name, status } }) =>
          status === 'missing' && built.has(path.basename(name)),
      );
      if (isAwaited && inspection?.library.status === 'failed')
        store.reload(library).catch(log.error);
    }
    built.clear();
  });

  function onBuilt({ fsPath }: vscode.Uri): void {
    built.add(path.basename(fsPath));
    soon.schedule();
  }

  const watcher = vscode.workspace.createFileSystemWatcher(libraryGlob);
  return vscode.Disposable.from(
    soon,
    watcher,
    watcher.onDidCreate(onBuilt),
    watcher.onDidChange(onBuilt),
  );
}
