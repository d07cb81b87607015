// Which library a command means: the row or file that it was run on, or else the user's pick.
import path from 'node:path';
import * as vscode from 'vscode';
import { InputError } from '../../data/input-error';
import { libraryPath } from '../../engine';
import { shortPath } from '../folders';
import { givenPath } from '../given-files';
import { inertLine } from '../inert-text';
import { notify } from '../notify';
import type { Entry } from './entry';
import { stateOf } from './library-row';
import type { LibraryStore } from './library-store';

export interface LibraryItem extends vscode.QuickPickItem {
  path: string;
}

export function libraryItems(entries: Entry[]): LibraryItem[] {
  return entries
    .map((entry) => ({
      path: entry.path,
      label: inertLine(path.basename(entry.path)),
      description: inertLine(stateOf(entry)),
      detail: inertLine(shortPath(entry.path)),
    }))
    .sort((a, b) => a.label.localeCompare(b.label));
}

export function notifyNothingLoaded(message: string): void {
  notify('info', message, { title: 'Load Library…', command: 'opvet.loadLibrary' });
}

export async function chooseFollowed(
  store: LibraryStore,
  given: unknown,
  placeHolder: string,
): Promise<Entry | undefined> {
  const file = givenPath(given);
  if (file !== undefined) {
    const entry = store.find(file) ?? store.find(await libraryPath(file));
    if (!entry?.followed) throw new InputError(`${shortPath(file)} is not loaded.`);
    return entry;
  }
  const followed = store.entries().filter((entry) => entry.followed);
  if (followed.length === 0) {
    notifyNothingLoaded('No library is loaded.');
    return undefined;
  }
  const options = { placeHolder, matchOnDetail: true };
  const picked = await vscode.window.showQuickPick(libraryItems(followed), options);
  return picked && store.find(picked.path);
}
