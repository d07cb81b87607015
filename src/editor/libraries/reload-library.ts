// Reload Library, Reload All Libraries and Cancel Loading.
import * as vscode from 'vscode';
import { givenPath } from '../given-files';
import type { Log } from '../log';
import { registerCommand } from '../register-command';
import { requireTrust } from '../trust';
import { chooseFollowed } from './choose-library';
import type { Finder } from './find-libraries';
import type { LibraryStore } from './library-store';

export function registerReloadLibrary(
  store: LibraryStore,
  finder: Finder,
  log: Log,
): vscode.Disposable {
  return vscode.Disposable.from(
    registerCommand('opvet.reloadLibrary', log, async (given) => {
      requireTrust();
      const entry = await chooseFollowed(store, given, 'Library to reload');
      if (entry) await store.reload(entry.path);
    }),
    registerCommand('opvet.reloadAllLibraries', log, async () => {
      requireTrust();
      await Promise.all([store.reload(), finder.search()]);
    }),
    registerCommand('opvet.cancelLoad', log, (given) => store.cancel(givenPath(given))),
    registerCommand('opvet.cancelAllLoads', log, () => store.cancel()),
  );
}
