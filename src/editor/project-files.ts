// The opvet.json of each open folder: follows it, and shows its mistakes in Problems.
import { unwatchFile, watchFile } from 'node:fs';
import type { Stats } from 'node:fs';
import * as vscode from 'vscode';
import type { RelatedPlace } from '../data/finding';
import { configurationReaders, findProjectFile, projectFilePlaces } from '../engine';
import type { Folder, Layer } from '../engine';
import { mistakesText } from '../report/text';
import { debounce } from './debounce';
import { mistakeDiagnostic } from './diagnostics';
import { workspaceFolders } from './folders';
import type { Log } from './log';
import { notify } from './notify';
import { isTrusted } from './trust';

interface Manifest {
  capabilities: { untrustedWorkspaces: { restrictedConfigurations: string[] } };
}

/** The editor's watcher misses a change in a window's first seconds, and is blind on some network mounts. */
const polling = { interval: 400, persistent: false };

export async function watchProjectFiles(
  context: vscode.ExtensionContext,
  onChange: () => void,
  log: Log,
) {
  const { readProjectFile } = await configurationReaders();
  const { untrustedWorkspaces } = (context.extension.packageJSON as Manifest).capabilities;
  const restrictedKeys = untrustedWorkspaces.restrictedConfigurations.map((name) =>
    name.replace('opvet.', ''),
  );
  const diagnostics = vscode.languages.createDiagnosticCollection('opvet.json');
  const told = new Map<string, string>();
  let layers = new Map<string, Layer>();
  let watchers = vscode.Disposable.from();

  function tell(file: string, mistakes: RelatedPlace[]): void {
    diagnostics.set(vscode.Uri.file(file), mistakes.map(mistakeDiagnostic));
    const text = mistakesText(mistakes, workspaceFolders()[0]?.path ?? '');
    if (told.get(file) === text) return;
    told.set(file, text);
    log.info(`Settings are from ${file}.`, text);
    if (text)
      notify('warning', `Some settings are not used. ${text.split('\n')[0] ?? ''}`, {
        title: 'Open File',
        command: 'opvet.openLocation',
        args: [mistakes[0]?.location],
      });
  }

  function read(): void {
    const folders = workspaceFolders();
    const options = { folders, ignoredKeys: isTrusted() ? [] : restrictedKeys };
    diagnostics.clear();
    layers = new Map();
    for (const folder of folders) {
      const file = findProjectFile(folder.path);
      if (!file) continue;
      const { layer, mistakes } = readProjectFile(file, options);
      layers.set(folder.path, layer);
      tell(file, mistakes);
    }
  }

  // A save may be a delete and a create, with no settings in between.
  const soon = debounce(100, () => {
    read();
    onChange();
  });

  function start(): void {
    const places = new Set(workspaceFolders().flatMap((folder) => projectFilePlaces(folder.path)));
    watchers.dispose();
    watchers = vscode.Disposable.from(
      ...[...places].map((file) => {
        // Node also calls once for a file that is not there.
        const onPoll = (now: Stats, before: Stats) =>
          (now.nlink || before.nlink) && soon.schedule();
        watchFile(file, polling, onPoll);
        return { dispose: () => unwatchFile(file, onPoll) };
      }),
      vscode.workspace.onDidSaveTextDocument(
        ({ uri }) => places.has(uri.fsPath) && soon.schedule(),
      ),
    );
    read();
  }

  function restart(): void {
    start();
    onChange();
  }

  start();
  context.subscriptions.push(
    diagnostics,
    soon,
    { dispose: () => void watchers.dispose() },
    vscode.workspace.onDidChangeWorkspaceFolders(restart),
    vscode.workspace.onDidGrantWorkspaceTrust(restart),
  );
  return { layerOf: (folder?: Folder): Layer => layers.get(folder?.path ?? '') ?? {} };
}
