// Check Model… and Close Model. Checking only reads, so it needs no trust.
import * as vscode from 'vscode';
import { InputError } from '../../data/input-error';
import { shortPath } from '../folders';
import { browse, fileItems, givenPath, givenPaths, locate, pickedPaths } from '../given-files';
import { viewId } from '../libraries/view';
import type { View } from '../libraries/view';
import type { Log } from '../log';
import { registerCommand } from '../register-command';
import type { WatchedModels } from './watched-models';

const mostOffered = 2000;

async function ask(): Promise<string[]> {
  const items = vscode.workspace
    .findFiles('**/*.onnx', '**/{node_modules,site-packages,.git}/**', mostOffered)
    .then((found) => [...fileItems(found.map(({ fsPath }) => fsPath)), browse]);
  const options = { placeHolder: 'Pick a model to check', matchOnDescription: true };
  const picked = await vscode.window.showQuickPick(items, options);
  return pickedPaths(picked, { title: 'Check Model', openLabel: 'Check' });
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
        ? (await vscode.window.showQuickPick(fileItems(open), options))?.path
        : open[0]);
    if (file) models.close(file);
  }

  return vscode.Disposable.from(
    registerCommand('opvet.checkModel', log, async (clicked, selected) => {
      const given = givenPaths(clicked, selected);
      const files = given.length > 0 ? given : await ask();
      if (files.length === 0) return;
      await Promise.all([vscode.commands.executeCommand(`${viewId}.focus`), ...files.map(check)]);
    }),
    registerCommand('opvet.closeModel', log, close),
  );
}
