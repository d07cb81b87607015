// Check Model… and Close Model. Checking only reads, so it needs no trust.
import path from 'node:path';
import * as vscode from 'vscode';
import { InputError } from '../../model/input-error';
import { shortPath } from '../folders';
import { inertLine } from '../inert-text';
import { givenPath } from '../libraries/choose-library';
import { locate } from '../libraries/load-library';
import { viewId } from '../libraries/view';
import type { View } from '../libraries/view';
import type { Log } from '../log';
import { registerCommand } from '../register-command';
import type { WatchedModels } from './watched-models';

type Item = vscode.QuickPickItem & { path?: string };

const mostOffered = 2000;
const browse: Item = { label: '$(folder-opened) Browse…', alwaysShow: true };

function itemsOf(files: string[]): Item[] {
  return files.toSorted().map((file) => ({
    path: file,
    label: inertLine(path.basename(file)),
    description: inertLine(path.dirname(shortPath(file))).replace(/^\.$/, ''),
  }));
}

async function ask(): Promise<string[]> {
  const items = vscode.workspace
    .findFiles('**/*.onnx', '**/{node_modules,site-packages,.git}/**', mostOffered)
    .then((found) => [...itemsOf(found.map(({ fsPath }) => fsPath)), browse]);
  const options = { placeHolder: 'Pick a model to check', matchOnDescription: true };
  const picked = await vscode.window.showQuickPick(items, options);
  if (picked !== browse) return picked?.path ? [picked.path] : [];
  const chosen = await vscode.window.showOpenDialog({
    title: 'Check Model',
    openLabel: 'Check',
    canSelectMany: true,
    defaultUri: vscode.workspace.workspaceFolders?.[0]?.uri,
  });
  return (chosen ?? []).map((uri) => uri.fsPath);
}

export function registerCheckModel(models: WatchedModels, view: View, log: Log): vscode.Disposable {
  async function check(file: string): Promise<void> {
    const entry = await models.check(await locate(file));
    if (entry.error !== undefined)
      throw new InputError(entry.error.replace(entry.path, () => shortPath(entry.path)));
    await view.reveal(entry.path);
  }

  // A click that lands while the view is redrawn comes without its row.
  async function close(row: unknown): Promise<void> {
    const open = models.entries().map((entry) => entry.path);
    const options = { placeHolder: 'Model to close' };
    const file =
      givenPath(row) ??
      (open.length > 1
        ? (await vscode.window.showQuickPick(itemsOf(open), options))?.path
        : open[0]);
    if (file) models.close(file);
  }

  return vscode.Disposable.from(
    // The explorer passes the file that was clicked, and then all that are selected.
    registerCommand('opvet.checkModel', log, async (clicked, selected) => {
      const given = (Array.isArray(selected) ? selected : [clicked]).flatMap(
        (each) => givenPath(each) ?? [],
      );
      const files = given.length > 0 ? given : await ask();
      if (files.length === 0) return;
      await Promise.all([vscode.commands.executeCommand(`${viewId}.focus`), ...files.map(check)]);
    }),
    registerCommand('opvet.closeModel', log, close),
  );
}
