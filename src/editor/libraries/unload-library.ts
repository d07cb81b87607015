// Unload Library. Opvet holds no library open, so this is safe here; it warns of what a host faces.
import path from 'node:path';
import type * as vscode from 'vscode';
import type { Log } from '../log';
import { notify } from '../notify';
import { registerCommand } from '../register-command';
import { chooseFollowed } from './choose-library';
import { isSecondClick } from './double-click';
import type { LibraryStore } from './library-store';

export function registerUnloadLibrary(store: LibraryStore, log: Log): vscode.Disposable {
  return registerCommand('opvet.unloadLibrary', log, async (given) => {
    if (isSecondClick()) return;
    const entry = await chooseFollowed(store, given, 'Library to unload');
    if (!entry) return;
    store.unload(entry.path);

    const done = `Opvet unloaded ${path.basename(entry.path)}.`;
    const reasons = (entry.inspection?.library.unload ?? entry.lastUnload)?.reasons ?? [];
    log.info(done, reasons.join('\n'));
    if (reasons.length === 0) return;
    // A notification with no button is cut to one line, which would hide the reason.
    const undo = { title: 'Load Again', command: 'opvet.loadLibrary', args: [entry.path] };
    notify('warning', `${done} Take care in a real host: ${reasons.join(' ')}`, undo);
  });
}
