// Check Lifecycle and Cancel Checks: from the palette, a library's row or the explorer.
import path from 'node:path';
import * as vscode from 'vscode';
import type { CheckedLibrary } from '../../data/check';
import { libraryPath } from '../../engine';
import { givenPath, locate } from '../given-files';
import { inertLine } from '../inert-text';
import { libraryItems, notifyNothingLoaded } from '../libraries/choose-library';
import type { Finder } from '../libraries/find-libraries';
import type { LibraryStore } from '../libraries/library-store';
import { viewId } from '../libraries/view';
import type { View } from '../libraries/view';
import type { Log } from '../log';
import { notify, showProblems } from '../notify';
import { registerCommand } from '../register-command';
import { requireTrust } from '../trust';
import { checksOf } from './check-rows';
import type { Checker } from './checker';
import { tallyOf, wentWrong } from './statuses';
import { createTestingView } from './testing-view';

export function registerCheckLifecycle(
  store: LibraryStore,
  checker: Checker,
  view: View,
  finder: Finder,
  log: Log,
) {
  const testing = createTestingView(store, checker, log);

  async function check(given: unknown): Promise<void> {
    requireTrust('Checking a library');
    const named = givenPath(given);
    const spelling = named && (await locate(named));
    const file = spelling ? await libraryPath(spelling) : await pick(store, finder);
    if (!file) return;
    await vscode.commands.executeCommand(`${viewId}.focus`);
    // The Testing view can show only a library that is in the store.
    if (!store.find(file) && !(await store.load(spelling ?? file))) return;

    const location = vscode.ProgressLocation.Window;
    const title = `Checking ${inertLine(path.basename(file))}`;
    const checked = await vscode.window.withProgress({ location, title }, () =>
      testing.check(file),
    );
    if (!checked) return;
    tell(checked, log);
    if (view.tree.visible) await view.reveal(file);
  }

  return vscode.Disposable.from(
    checker,
    testing,
    registerCommand('opvet.checkLifecycle', log, check),
    registerCommand('opvet.cancelChecks', log, (row) => checker.cancel(givenPath(row))),
  );
}

async function pick(store: LibraryStore, finder: Finder): Promise<string | undefined> {
  // The workspace is searched only while the view is open.
  await finder.search();
  const entries = store.entries().filter((entry) => checksOf(entry).length > 0);
  if (entries.length === 0) {
    notifyNothingLoaded('There is no library to check.');
    return undefined;
  }
  const options = { placeHolder: 'Library to check', matchOnDetail: true };
  return (await vscode.window.showQuickPick(libraryItems(entries), options))?.path;
}

function tell({ library, results, runs }: CheckedLibrary, log: Log): void {
  const checks = results.map(({ check }) => check);
  const ofRuns = runs.length > 0 ? ` Operator runs: ${tallyOf(runs)}.` : '';
  const summary = `Lifecycle checks of ${path.basename(library.path)}: ${tallyOf(checks)}.${ofRuns}`;
  const lines = [
    ...checks.map(({ name, status, reason = '' }) => `${name}: ${status}. ${reason}`),
    ...runs.map(({ operator, status, reason = '' }) => `${operator}: ${status}. ${reason}`),
  ];
  log.info(summary, [...lines, ...library.notes].join('\n'));
  if ([...checks, ...runs].some(wentWrong)) notify('warning', summary, showProblems);
}
