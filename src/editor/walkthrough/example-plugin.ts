// Load Example Plugin: builds the example's operator library, and shows it in the view.
import * as vscode from 'vscode';
import { buildExample, copyExample } from '../../engine';
import type { LibraryStore } from '../libraries/library-store';
import { viewId } from '../libraries/view';
import type { View } from '../libraries/view';
import type { Log } from '../log';
import { registerCommand } from '../register-command';
import { requireTrust } from '../trust';
import { completeStep, hasLoaded } from './example';
import type { Example } from './example';

export function registerExamplePlugin(example: Example, store: LibraryStore, view: View, log: Log) {
  let busy = false;

  async function buildAndLoad(): Promise<void> {
    await copyExample(example.shipped, example.folder);
    const library = await buildExample(example.folder);
    log.info(`Built the example as ${library}.`);
    const entry = await store.load(library);
    if (!entry) return;
    await view.reveal(entry.path);
    if (hasLoaded(entry)) completeStep('loaded');
  }

  return registerCommand('opvet.loadExample', log, async () => {
    requireTrust('Loading the example');
    // A double click would start two compilers on one output.
    if (busy) return;
    busy = true;
    try {
      await vscode.commands.executeCommand(`${viewId}.focus`);
      await vscode.window.withProgress({ location: { viewId } }, buildAndLoad);
    } finally {
      busy = false;
    }
  });
}
