// Reload Library, Reload All Libraries and Cancel Loading.
import * as vscode from 'vscode';
import { givenPath } from '../given-files';
import type { Log } from '../log';
import { registerCommand } from '../register-command';
import { requireTrust } from '../trust';
import { chooseFollowed } from './choose-library';
import type { Finder } from './find-libraries';
import type { Shelf } from './shelf';

export function registerReloadLibrary(shelf: Shelf, finder: Finder, log: Log): vscode.Disposable {
  return vscode.Disposable.from(
    registerCommand('opvet.reloadLibrary', log, async (given) => {
      requireTrust();
      const entry = await chooseFollowed(shelf, given, 'Library to reload');
      if (entry) await shelf.reload(entry.path);
    }),
    registerCommand('opvet.reloadAllLibraries', log, async () => {
      requireTrust();
      await Promise.all([shelf.reload(), finder.search()]);
    }),
    registerCommand('opvet.cancelLoad', log, (given) => shelf.cancel(givenPath(given))),
    registerCommand('opvet.cancelAllLoads', log, () => shelf.cancel()),
  );
}
