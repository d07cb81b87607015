// The extension's entry: one line for each feature.
import type * as vscode from 'vscode';
import { createInspector } from '../engine/inspector';
import { registerCheckLifecycle } from './checks/check-lifecycle';
import { createChecker } from './checks/checker';
import { registerAddSearchPath } from './libraries/add-search-path';
import { followConfiguredLibraries } from './libraries/configured-libraries';
import { createFinder } from './libraries/find-libraries';
import { registerGoToOperator } from './libraries/go-to-operator';
import { registerLibraryProblems } from './libraries/library-problems';
import { registerLoadLibrary } from './libraries/load-library';
import { openShelf } from './libraries/open-shelf';
import { registerReloadLibrary } from './libraries/reload-library';
import { registerTitleCommands } from './libraries/title-commands';
import { registerUnloadLibrary } from './libraries/unload-library';
import { createView } from './libraries/view';
import { createLog } from './log';
import { registerCheckModel } from './models/check-model';
import { openModels } from './models/open-models';
import { registerOpenLocation } from './open-location';
import { createProblems } from './problems';
import { registerRulePage } from './rule-page';
import { registerSelfTest } from './self-test';
import { createSettings } from './settings';
import { startLiveFindings } from './source/live-findings';
import { registerQuickFixes } from './source/quick-fixes';
import { registerScanWorkspace } from './source/scan-workspace';
import { registerSavedTraces } from './timeline/saved-trace';
import { createLastTrace } from './trace/last-trace';
import { registerTraceProgram } from './trace/trace-program';
import { isTrusted, publishTrust } from './trust';
import { registerWalkthrough } from './walkthrough/walkthrough';

export async function activate(context: vscode.ExtensionContext): Promise<void> {
  publishTrust();
  const log = createLog();
  const settings = createSettings(log);
  const problems = createProblems();
  const project = startLiveFindings(context, problems, settings, log);
  const distFolder = context.asAbsolutePath('dist');
  const inspector = createInspector({ distFolder, keepSpare: true });
  const shelf = await openShelf(context, inspector, settings, log);
  const checker = createChecker(shelf, inspector, isTrusted);
  const lastTrace = createLastTrace(context.extensionUri, problems, log);
  const models = openModels(context, shelf, problems, settings, log);
  const view = createView(shelf, models);
  const finder = createFinder(shelf, view, settings, log);

  context.subscriptions.push(
    view,
    finder,
    registerLibraryProblems(shelf, problems),
    registerLoadLibrary(shelf, view, finder, log),
    registerReloadLibrary(shelf, finder, log),
    registerUnloadLibrary(shelf, log),
    registerTitleCommands(),
    registerAddSearchPath(log),
    registerOpenLocation(log),
    registerSelfTest(inspector, settings, log),
    registerGoToOperator(shelf, settings, log),
    followConfiguredLibraries(shelf, settings, log),
    registerCheckLifecycle(shelf, checker, view, log),
    registerCheckModel(models, view, log),
    registerTraceProgram(context, lastTrace, settings, log),
    registerSavedTraces(context.extensionUri, log),
    registerScanWorkspace(project, log),
    registerQuickFixes(project, log),
    registerRulePage(context.extensionUri, log),
    registerWalkthrough(context, shelf, view, project, log),
    lastTrace,
    inspector,
    problems,
    log,
  );

  // Activation does not wait for a library, which may take until its deadline.
  shelf.restore().catch(log.error);
}
