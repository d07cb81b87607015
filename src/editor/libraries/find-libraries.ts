// Find Libraries: offers the workspace's plugins without running them, and keeps the offer current.
import * as vscode from 'vscode';
import { discoverLibraries, libraryGlob, loadSettingsOf } from '../../engine';
import type { Folder } from '../../engine';
import { debounce } from '../debounce';
import { workspaceFolders } from '../folders';
import type { Log } from '../log';
import { registerCommand } from '../register-command';
import { exclusionsOf } from '../settings';
import type { Settings } from '../settings';
import type { LibraryStore } from './library-store';
import { viewId } from './view';
import type { View } from './view';

export interface Finder {
  /** Searches now. Never rejects. */
  search(): Promise<void>;
  dispose(): void;
}

export function discoveryOptions(settings: Settings, folder: Folder | undefined) {
  const entryOf = (spellings: string[]) => loadSettingsOf(settings.of(folder), spellings).entry;
  return { exclude: exclusionsOf(settings), entryOf };
}

export function createFinder(
  store: LibraryStore,
  view: View,
  settings: Settings,
  log: Log,
): Finder {
  let latest: { controller: AbortController; done: Promise<void> } | undefined;

  async function walk(signal: AbortSignal): Promise<void> {
    const found = await Promise.all(
      workspaceFolders().map((folder) =>
        discoverLibraries(folder.path, { ...discoveryOptions(settings, folder), signal }).catch(
          (error: unknown) => {
            if (!signal.aborted) log.error(error);
            return [];
          },
        ),
      ),
    );
    if (latest?.controller.signal !== signal) return latest?.done;
    store.offer(found.flat());
    void vscode.commands.executeCommand('setContext', 'opvet.searched', true);
    return undefined;
  }

  function search(): Promise<void> {
    latest?.controller.abort();
    const controller = new AbortController();
    latest = { controller, done: walk(controller.signal).catch(log.error) };
    return latest.done;
  }

  const searchWithProgress = () => vscode.window.withProgress({ location: { viewId } }, search);

  // A walk of the workspace is paid for only while somebody is looking at the result.
  const soon = debounce(700, () => {
    if (view.tree.visible) void search();
  });
  if (view.tree.visible) void searchWithProgress();

  const libraries = vscode.workspace.createFileSystemWatcher(libraryGlob);
  // When a folder comes or goes, the event names the folder and not the files in it.
  const anything = vscode.workspace.createFileSystemWatcher('**', false, true, false);

  async function onCreate(uri: vscode.Uri): Promise<void> {
    if (!view.tree.visible) return;
    const { type } = await vscode.workspace.fs.stat(uri);
    if (type & vscode.FileType.Directory) soon.schedule();
  }

  const parts = vscode.Disposable.from(
    soon,
    libraries,
    libraries.onDidCreate(soon.schedule),
    libraries.onDidChange(soon.schedule),
    anything,
    anything.onDidCreate((uri) => onCreate(uri).catch(() => undefined)),
    anything.onDidDelete(() => {
      if (store.entries().length > 0) soon.schedule();
    }),
    settings.onChange(soon.schedule),
    view.tree.onDidChangeVisibility(({ visible }) => visible && searchWithProgress()),
    registerCommand('opvet.findLibraries', log, searchWithProgress),
  );
  return {
    search,
    dispose() {
      latest?.controller.abort();
      latest = undefined;
      parts.dispose();
    },
  };
}
