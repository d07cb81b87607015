// The extension's entry: one line for each feature.
import type * as vscode from 'vscode';
import { followConfiguredLibraries } from './libraries/configured-libraries';
import { createFinder } from './libraries/find-libraries';
import { registerGoToOperator } from './libraries/go-to-operator';
import { registerLibraryProblems } from './libraries/library-problems';
import { registerLoadLibrary } from './libraries/load-library';
import { openShelf } from './libraries/open-shelf';
import { registerReloadLibrary } from './libraries/reload-library';
import { registerUnloadLibrary } from './libraries/unload-library';
import { createView } from './libraries/view';
import { createLog } from './log';
import { registerRulePage } from './rule-page';
import { createSettings } from './settings';
import { startLiveFindings } from './source/live-findings';
import { registerQuickFixes } from './source/quick-fixes';
import { registerScanWorkspace } from './source/scan-workspace';

export async function activate(context: vscode.ExtensionContext): Promise<void> {
  const log = createLog();
  const settings = createSettings(log);
  const project = startLiveFindings(context, settings, log);
  const shelf = await openShelf(context, settings, log);
  const view = createView(shelf);
  const finder = createFinder(shelf, view, settings, log);

  context.subscriptions.push(
    view,
    finder,
    registerLibraryProblems(shelf),
    registerLoadLibrary(shelf, view, finder, log),
    registerReloadLibrary(shelf, finder, log),
    registerUnloadLibrary(shelf, log),
    registerGoToOperator(shelf, settings, log),
    followConfiguredLibraries(shelf, settings, log),
    registerScanWorkspace(project, log),
    registerQuickFixes(project, log),
    registerRulePage(context.extensionUri, log),
    log,
  );

  // Activation does not wait for a library, which may take until its deadline.
  shelf.restore().catch(log.error);
}
