// Load Library…: from a row, from the explorer, or from a list that also takes a typed path.
import * as vscode from 'vscode';
import { stampOf } from '../../engine';
import { browse, givenPaths, locate, pickedPaths } from '../given-files';
import type { FileItem } from '../given-files';
import { inertLine } from '../inert-text';
import type { Log } from '../log';
import { registerCommand } from '../register-command';
import { requireTrust } from '../trust';
import { libraryItems } from './choose-library';
import { isSecondClick, noteLoadClick } from './double-click';
import type { Finder } from './find-libraries';
import type { LibraryStore } from './library-store';
import { viewId } from './view';
import type { View } from './view';

const dialog = { title: 'Load Library', openLabel: 'Load' };

export function registerLoadLibrary(store: LibraryStore, view: View, finder: Finder, log: Log) {
  async function load(file: string): Promise<void> {
    const entry = await store.load(await locate(file));
    if (entry && view.tree.visible) await view.reveal(entry.path);
  }

  return registerCommand('opvet.loadLibrary', log, async (clicked, selected) => {
    requireTrust();
    const given = givenPaths(clicked, selected);
    // While its row is redrawn, a click comes without it.
    if (given.length === 0 && isSecondClick()) return;
    if (typeof clicked === 'object' && clicked && 'row' in clicked) noteLoadClick();
    const files = given.length > 0 ? given : await pickedPaths(await pick(store, finder), dialog);
    if (files.length === 0) return;
    await Promise.all([vscode.commands.executeCommand(`${viewId}.focus`), ...files.map(load)]);
  });
}

function pick(store: LibraryStore, finder: Finder): Promise<FileItem | undefined> {
  const picker = vscode.window.createQuickPick<FileItem>();
  picker.placeholder = 'Pick a library to load, or type its path';
  picker.matchOnDetail = true;

  let shown = '';
  let open = true;
  async function fill(): Promise<void> {
    const { value } = picker;
    const typed = value.trim();
    const looksLikePath = /[\\/]|\.(so|dll|dylib)\b/.test(typed);
    const exists = looksLikePath && (await stampOf(await locate(typed).catch(() => typed)));
    if (!open || picker.value !== value) return;
    const libraries = libraryItems(store.entries());
    // The editor would put a path that leads nowhere above the library that it is a part of.
    const isPart = libraries.some(({ detail }) =>
      detail?.toLowerCase().includes(typed.toLowerCase()),
    );
    const label = `$(file-binary) Load ${inertLine(typed)}`;
    const byPath =
      looksLikePath && (exists || !isPart) ? [{ label, path: typed, alwaysShow: true }] : [];
    const items = [...libraries, ...byPath, browse];
    // New items move the selection back to the top, so the same ones are not set twice.
    const listing = JSON.stringify(items);
    if (listing !== shown) picker.items = items;
    shown = listing;
  }

  return new Promise((resolve) => {
    picker.onDidChangeValue(fill);
    picker.onDidAccept(() => {
      resolve(picker.selectedItems[0]);
      picker.hide();
    });
    picker.onDidHide(() => {
      open = false;
      resolve(undefined);
      picker.dispose();
    });
    picker.busy = true;
    void fill();
    picker.show();
    void finder.search().then(() => {
      if (!open) return;
      picker.busy = false;
      void fill();
    });
  });
}
