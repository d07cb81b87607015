// Loads what opvet.libraries names: at the start, on a change of it, and as new builds match it.
import * as vscode from 'vscode';
import {
  discoverLibraries,
  expandLibraryPatterns,
  fileKind,
  libraryGlob,
  libraryPath,
} from '../../engine';
import type { Folder } from '../../engine';
import { debounce } from '../debounce';
import { workspaceFolders } from '../folders';
import type { Log } from '../log';
import type { Settings } from '../settings';
import { discoveryOptions } from './find-libraries';
import type { LibraryStore } from './library-store';

export function followConfiguredLibraries(
  store: LibraryStore,
  settings: Settings,
  log: Log,
): vscode.Disposable {
  // A path is handed over once, so that a library which the user unloads stays unloaded.
  let known = new Set<string>();
  let queue = Promise.resolve();

  /** A folder stands for the plugins in it, as on the command line. */
  async function librariesAt(given: string, folder: Folder | undefined): Promise<string[]> {
    if (fileKind(given) !== 'folder') return [given];
    // Before the first build it was taken for a file.
    if (known.has(given)) store.unload(await libraryPath(given));
    const found = await discoverLibraries(given, discoveryOptions(settings, folder));
    return found.map(({ spelling }) => spelling);
  }

  async function expand(): Promise<Map<string, Folder | undefined>> {
    const folders = workspaceFolders();
    const named = new Map<string, Folder | undefined>();
    for (const folder of folders.length > 0 ? folders : [undefined]) {
      for (const { base, pattern } of settings.of(folder).libraries) {
        for (const given of await expandLibraryPatterns([pattern], base))
          for (const file of await librariesAt(given, folder)) named.set(file, folder);
      }
    }
    return named;
  }

  function update(afresh: boolean): void {
    queue = queue
      .then(async () => {
        if (afresh) known = new Set();
        const named = new Map([...(await expand())].filter(([file]) => !known.has(file)));
        for (const file of named.keys()) known.add(file);
        if (afresh || named.size > 0) await store.configure(named, afresh);
      })
      .catch(log.error);
  }

  const soon = debounce(700, () => update(false));
  const watcher = vscode.workspace.createFileSystemWatcher(libraryGlob);
  update(true);
  return vscode.Disposable.from(
    soon,
    watcher,
    watcher.onDidCreate(soon.schedule),
    watcher.onDidChange(soon.schedule),
    // A build in a terminal or a task may write where the watcher does not look.
    vscode.window.onDidEndTerminalShellExecution(soon.schedule),
    vscode.tasks.onDidEndTask(soon.schedule),
    vscode.window.onDidChangeWindowState(({ focused }) => focused && soon.schedule()),
    settings.onChange(() => update(true), 'libraries'),
    vscode.workspace.onDidGrantWorkspaceTrust(() => update(true)),
  );
}
