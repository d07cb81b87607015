// Load Library…: from a row, from the explorer, or from a list that also takes a typed path.
import path from 'node:path';
import * as vscode from 'vscode';
import { stampOf } from '../../engine/files/file-stamp';
import { workspaceFolders } from '../folders';
import { inertLine } from '../inert-text';
import type { Log } from '../log';
import { registerCommand } from '../register-command';
import { resolvePath } from '../setting-paths';
import { requireTrust } from '../trust';
import { givenPath, libraryItems } from './choose-library';
import type { Finder } from './find-libraries';
import type { Shelf } from './shelf';
import { viewId } from './view';
import type { View } from './view';

type Item = vscode.QuickPickItem & { path?: string };

const browse: Item = { label: '$(folder-opened) Browse…', alwaysShow: true };

export function registerLoadLibrary(shelf: Shelf, view: View, finder: Finder, log: Log) {
  async function load(file: string): Promise<void> {
    const entry = await shelf.load(await locate(file));
    if (entry && view.tree.visible) await view.reveal(entry.path);
  }

  // The explorer passes the file that was clicked, and then all that are selected.
  return registerCommand('opvet.loadLibrary', log, async (clicked, selected) => {
    requireTrust();
    const given = (Array.isArray(selected) ? selected : [clicked]).flatMap(
      (each) => givenPath(each) ?? [],
    );
    const files = given.length > 0 ? given : await ask(shelf, finder);
    if (files.length === 0) return;
    await Promise.all([vscode.commands.executeCommand(`${viewId}.focus`), ...files.map(load)]);
  });
}

/** A relative path is from the first workspace folder that has such a file. */
export async function locate(file: string): Promise<string> {
  // A file's own name may look like a variable.
  if (path.isAbsolute(file) && (await stampOf(file))) return path.resolve(file);
  const folders = workspaceFolders();
  for (const folder of folders) {
    const candidate = resolvePath(file, { folder, folders });
    if (await stampOf(candidate)) return candidate;
  }
  return resolvePath(file, { folder: folders[0], folders });
}

async function ask(shelf: Shelf, finder: Finder): Promise<string[]> {
  const picked = await pick(shelf, finder);
  if (picked !== browse) return picked?.path ? [picked.path] : [];
  // No filter by extension: it would hide libfoo.so.1.
  const chosen = await vscode.window.showOpenDialog({
    title: 'Load Library',
    openLabel: 'Load',
    canSelectMany: true,
    defaultUri: vscode.workspace.workspaceFolders?.[0]?.uri,
  });
  return (chosen ?? []).map((uri) => uri.fsPath);
}

function pick(shelf: Shelf, finder: Finder): Promise<Item | undefined> {
  const picker = vscode.window.createQuickPick<Item>();
  picker.placeholder = 'Pick a library to load, or type its path';
  picker.matchOnDetail = true;

  let shown = '';
  function fill(): void {
    const typed = picker.value.trim();
    const label = `$(file-binary) Load ${inertLine(typed)}`;
    const byPath = /[\\/]|\.(so|dll|dylib)\b/.test(typed)
      ? [{ label, path: typed, alwaysShow: true }]
      : [];
    const items = [...libraryItems(shelf.entries()), ...byPath, browse];
    // New items move the selection back to the top, so the same ones are not set twice.
    const listing = JSON.stringify(items);
    if (listing !== shown) picker.items = items;
    shown = listing;
  }

  return new Promise((resolve) => {
    let open = true;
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
    fill();
    picker.show();
    void finder.search().then(() => {
      if (!open) return;
      picker.busy = false;
      fill();
    });
  });
}
