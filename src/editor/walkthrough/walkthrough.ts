// Get Started, and the commands behind the walkthrough's buttons. Its steps are in package.json.
import * as vscode from 'vscode';
import { isInside, realFolder } from '../../engine';
import type { LibraryStore } from '../libraries/library-store';
import type { View } from '../libraries/view';
import type { Log } from '../log';
import { registerCommand } from '../register-command';
import type { Project } from '../source/project';
import { registerExampleHost } from './example-host';
import { registerExamplePlugin } from './example-plugin';
import { completeStep, exampleOf, hasLoaded } from './example';
import type { Example } from './example';

export function registerWalkthrough(
  context: vscode.ExtensionContext,
  store: LibraryStore,
  view: View,
  project: Project,
  log: Log,
): vscode.Disposable {
  const example = exampleOf(context);
  return vscode.Disposable.from(
    registerCommand('opvet.getStarted', log, () => open(`${context.extension.id}#firstRun`)),
    registerExamplePlugin(example, store, view, log),
    registerExampleHost(example, project, log),
    tickOwnLibrary(example, store),
  );
}

function tickOwnLibrary(example: Example, store: LibraryStore): vscode.Disposable {
  const subscription = store.onDidChange(() => {
    const loaded = store.entries().filter(hasLoaded);
    if (loaded.every(({ path }) => isInside(realFolder(example.folder), path))) return;
    completeStep('yours');
    subscription.dispose();
  });
  return new vscode.Disposable(() => subscription.dispose());
}

async function open(walkthrough: string): Promise<void> {
  // The editor reads extensions' walkthroughs on first use, and a new profile shows its own instead
  // of waiting. Unticking a step that does not exist is a first use that changes nothing.
  await vscode.commands
    .executeCommand('welcome.markStepIncomplete', `${walkthrough}#none`)
    .then(undefined, () => undefined);
  await vscode.commands.executeCommand('workbench.action.openWalkthrough', walkthrough);
}
