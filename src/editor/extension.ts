// The extension's entry: one line for each feature.
import type * as vscode from 'vscode';
import { nameSettingsForEditor } from '../data/setting-names';
import { createInspector } from '../engine';
import { watchCaseFiles } from './cases/case-files';
import { registerCases } from './cases/register-cases';
import { watchBaselines } from './changes/baselines';
import { registerCompareWith } from './changes/compare-with';
import { registerCheckLifecycle } from './checks/check-lifecycle';
import { createChecker } from './checks/checker';
import { watchEdits } from './edits/watch-edits';
import { registerAddSearchPath } from './libraries/add-search-path';
import { followConfiguredLibraries } from './libraries/configured-libraries';
import { createFinder } from './libraries/find-libraries';
import { registerGoToOperator } from './libraries/go-to-operator';
import { registerLibraryProblems } from './libraries/library-problems';
import { registerLoadLibrary } from './libraries/load-library';
import { openLibraryStore } from './libraries/open-library-store';
import { registerReloadLibrary } from './libraries/reload-library';
import { registerTitleCommands } from './libraries/title-commands';
import { registerUnloadLibrary } from './libraries/unload-library';
import { createView } from './libraries/view';
import { watchStrays } from './libraries/watch-strays';
import { createLog } from './log';
import { registerCheckModel } from './models/check-model';
import { openModels } from './models/open-models';
import { registerOpenLocation } from './open-location';
import { createPolicy } from './policy';
import { createProblems } from './problems';
import { registerRulePage } from './rule-page';
import { registerSelfTest } from './run-self-test';
import { openSettings } from './settings';
import { startLiveFindings } from './source/live-findings';
import { registerQuickFixes } from './source/quick-fixes';
import { registerScanWorkspace } from './source/scan-workspace';
import { registerSavedTraces } from './timeline/saved-trace';
import { createLastTrace } from './trace/last-trace';
import { registerTraceProgram } from './trace/trace-program';
import { isTrusted, publishTrust } from './trust';
import { registerWalkthrough } from './walkthrough/walkthrough';

export async function activate(context: vscode.ExtensionContext): Promise<void> {
  nameSettingsForEditor();
  publishTrust();
  const log = createLog();
  const settings = await openSettings(context, log);
  const edits = watchEdits(context);
  const policy = createPolicy(context, settings, edits);
  const problems = createProblems(edits);
  const project = startLiveFindings(context, problems, settings, policy, log);
  const inspector = createInspector({
    keepSpare: true,
    onNode: ({ account, isEditor, isInsteadOfNamed }) =>
      log[isEditor || isInsteadOfNamed ? 'warn' : 'info'](account),
  });
  const store = await openLibraryStore(context, inspector, settings, policy, log);
  const files = watchCaseFiles(settings, log);
  const checker = createChecker(store, inspector, isTrusted, () => files.projectCases());
  const lastTrace = createLastTrace(context.extensionUri, problems, policy, edits, log);
  const models = openModels(context, store, problems, settings, policy, log);
  const baselines = watchBaselines(store, log.error);
  const view = createView(store, models, baselines);
  const finder = createFinder(store, view, settings, log);

  context.subscriptions.push(
    view,
    finder,
    registerLibraryProblems(store, problems, policy),
    registerLoadLibrary(store, view, finder, log),
    registerReloadLibrary(store, finder, log),
    registerUnloadLibrary(store, log),
    baselines,
    registerCompareWith({ store, baselines, inspector, view, log }),
    registerTitleCommands(),
    registerAddSearchPath(settings, log),
    watchStrays(store, log),
    registerOpenLocation(edits, log),
    registerSelfTest(inspector, settings, log),
    registerGoToOperator(context, store, settings, log),
    followConfiguredLibraries(store, settings, log),
    registerCheckLifecycle(store, checker, view, finder, log),
    files,
    files.onDidChange((file) => checker.forgetFindingsIn(file)),
    registerCases(context, { files, store, inspector, problems, policy, log }),
    registerCheckModel(models, view, log),
    registerTraceProgram(context, lastTrace, settings, log),
    registerSavedTraces(context.extensionUri, log),
    registerScanWorkspace(project, context.workspaceState, log),
    registerQuickFixes(project, problems, log),
    registerRulePage(context.extensionUri, log),
    registerWalkthrough(context, store, view, project, log),
    lastTrace,
    inspector,
    problems,
    log,
  );

  // Activation does not wait for a library, which may take until its deadline.
  store.restore().catch(log.error);
}
