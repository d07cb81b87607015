// The example is copied to the extension's own storage, so it needs no workspace and touches none.
import * as vscode from 'vscode';
import type { Entry } from '../libraries/entry';

export interface Example {
  /** The folder in the package, which is only read. */
  shipped: string;
  /** The copy that the user sees and may edit. */
  folder: string;
}

export function exampleOf(context: vscode.ExtensionContext): Example {
  return {
    shipped: context.asAbsolutePath('examples'),
    folder: vscode.Uri.joinPath(context.globalStorageUri, 'example').fsPath,
  };
}

/** Ticks a step once its result is there. A tick for the click would also follow a failure. */
export function completeStep(step: 'loaded' | 'warned' | 'fixed' | 'yours'): void {
  void vscode.commands.executeCommand('setContext', `opvet.example.${step}`, true);
}

export const hasLoaded = ({ inspection, error }: Entry) =>
  error === undefined && inspection?.library.status === 'loaded';
