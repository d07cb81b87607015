// Check Lifecycle and Cancel Checks: from the palette, a library's row or the explorer.
import path from 'node:path';
import * as vscode from 'vscode';
import { libraryPath } from '../../engine/files/library-path';
import type { Examination } from '../../data/check';
import { givenPath, locate } from '../given-files';
import { inertLine } from '../inert-text';
import { libraryItems, notifyNothingLoaded } from '../libraries/choose-library';
import type { Shelf } from '../libraries/shelf';
import { viewId } from '../libraries/view';
import type { View } from '../libraries/view';
import type { Log } from '../log';
import { notify, showProblems } from '../notify';
import { registerCommand } from '../register-command';
import { requireTrust } from '../trust';
import { checksOf, tallyOf, wentWrong } from './check-rows';
import type { Checker } from './checker';
import { createTestingView } from './testing-view';

export function registerCheckLifecycle(shelf: Shelf, checker: Checker, view: View, log: Log) {
  const testing = createTestingView(shelf, checker, log);

  async function check(given: unknown): Promise<void> {
    requireTrust('Checking a library');
    const named = givenPath(given);
    const spelling = named && (await locate(named));
    const file = spelling ? await libraryPath(spelling) : await pick(shelf);
    if (!file) return;
    await vscode.commands.executeCommand(`${viewId}.focus`);
    // The Testing view can show only a library that is on the shelf.
    if (!shelf.find(file) && !(await shelf.load(spelling ?? file))) return;

    const location = vscode.ProgressLocation.Window;
    const title = `Checking ${inertLine(path.basename(file))}`;
    const examination = await vscode.window.withProgress({ location, title }, () =>
      testing.check(file),
    );
    if (!examination) return;
    tell(examination, log);
    if (view.tree.visible) await view.reveal(file);
  }

  return vscode.Disposable.from(
    checker,
    testing,
    registerCommand('opvet.checkLifecycle', log, check),
    registerCommand('opvet.cancelChecks', log, (row) => checker.cancel(givenPath(row))),
  );
}

async function pick(shelf: Shelf): Promise<string | undefined> {
  const entries = shelf.entries().filter((entry) => checksOf(entry).length > 0);
  if (entries.length === 0) {
    notifyNothingLoaded('There is no library to check.');
    return undefined;
  }
  const options = { placeHolder: 'Library to check', matchOnDetail: true };
  return (await vscode.window.showQuickPick(libraryItems(entries), options))?.path;
}

function tell({ library, results }: Examination, log: Log): void {
  const summary = `Lifecycle checks of ${path.basename(library.path)}: ${tallyOf(results)}.`;
  const lines = results.map(({ check }) => `${check.name}: ${check.status}. ${check.reason ?? ''}`);
  log.info(summary, [...lines, ...library.notes].join('\n'));
  if (results.some(wentWrong)) notify('warning', summary, showProblems);
}
