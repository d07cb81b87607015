// One library's checks, told to the Testing view as they end.
import * as vscode from 'vscode';
import { checkTitles } from '../../data/check';
import type { CheckResult, CheckedLibrary } from '../../data/check';
import { messageOf } from '../../data/input-error';
import type { RunResult } from '../../data/run';
import { plainLine } from '../../report/plain';
import { inertLine } from '../inert-text';
import { signalOf } from '../register-command';
import type { Checker } from './checker';
import { explain, reportEnding, reportRun } from './test-report';

export const isCheckItem = ({ id }: vscode.TestItem) => id in checkTitles;

/** A library's item has its path as id, and a check's its name. */
export async function runLibrary(
  tests: vscode.TestController,
  checker: Checker,
  run: vscode.TestRun,
  library: vscode.TestItem,
): Promise<CheckedLibrary | undefined> {
  const pending = new Map([...library.children].filter(([, item]) => isCheckItem(item)));
  for (const item of pending.values()) {
    explain(item, item.id, '');
    run.started(item);
  }

  function onResult({ check, findings }: CheckResult): void {
    const { name } = check;
    const item = pending.get(name);
    pending.delete(name);
    const title = `${library.label}: ${checkTitles[name]}`;
    if (item) reportEnding(run, item, { name, title }, { ...check, findings });
  }

  try {
    const checked = await checker.check(library.id, { signal: signalOf(run.token), onResult });
    if (checked) reportRuns(tests, run, library, checked.runs);
    for (const note of checked?.library.notes ?? []) run.appendOutput(`${plainLine(note)}\r\n`);
    for (const item of pending.values()) {
      explain(item, item.id, 'Cancelled.');
      run.skipped(item);
    }
    return checked;
  } catch (error) {
    const message = new vscode.TestMessage(plainLine(messageOf(error)));
    for (const item of pending.values()) run.errored(item, message);
    throw error;
  }
}

/** Only a check tells which runs a library has, so each check makes their items afresh. */
function reportRuns(
  tests: vscode.TestController,
  run: vscode.TestRun,
  library: vscode.TestItem,
  results: RunResult[],
): void {
  for (const [id, item] of [...library.children])
    if (!isCheckItem(item)) library.children.delete(id);
  for (const [index, result] of results.entries()) {
    const label = `Run ${result.operator}${result.case === undefined ? '' : `: ${result.case}`}`;
    const item = tests.createTestItem(JSON.stringify([index, label]), inertLine(label));
    item.sortText = `run ${String(index).padStart(6, '0')}`;
    library.children.add(item);
    reportRun(run, item, result);
  }
}
