// One library's checks, told to the Testing view as they end.
import * as vscode from 'vscode';
import { checkTitles } from '../../data/check';
import type { CheckResult, CheckedLibrary } from '../../data/check';
import { distFile } from '../../data/dist-file';
import type { Finding } from '../../data/finding';
import { messageOf } from '../../data/input-error';
import type { RunResult, RunStatus } from '../../data/run';
import { plainLine } from '../../report/plain';
import { inertLine } from '../inert-text';
import { signalOf } from '../register-command';
import { editorPath } from '../spellings';
import type { Checker } from './checker';
import { leadingFinding, wentWrong } from './statuses';
import { explain, reportEnding, reportRun } from './test-report';

export const isCheckItem = ({ id }: vscode.TestItem) => id in checkTitles;

/** The editor opens nothing for an item that has no file. A fault with no line has its rule's page. */
function fileOf(status: RunStatus, findings: Finding[]): vscode.Uri | undefined {
  const finding = wentWrong({ status }) && leadingFinding(findings);
  if (!finding) return undefined;
  const { location, rule } = finding;
  return vscode.Uri.file(
    location.line ? editorPath(location.path) : distFile('../docs/rules', `${rule}.md`),
  );
}

/** An item's file cannot change, so another item takes its place. */
function withFile(tests: vscode.TestController, item: vscode.TestItem, uri?: vscode.Uri) {
  if (item.uri?.toString() === uri?.toString()) return item;
  const moved = tests.createTestItem(item.id, item.label, uri);
  moved.sortText = item.sortText;
  item.parent?.children.add(moved);
  return moved;
}

/** A library's item has its path as id, and a check's its name. */
export async function runLibrary(
  tests: vscode.TestController,
  checker: Pick<Checker, 'check'>,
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
    if (!item) return;
    const placed = withFile(tests, item, fileOf(check.status, findings));
    reportEnding(run, placed, { name, title }, { ...check, findings });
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
    const uri = fileOf(result.status, result.findings);
    const item = tests.createTestItem(JSON.stringify([index, label]), inertLine(label), uri);
    item.sortText = `run ${String(index).padStart(6, '0')}`;
    library.children.add(item);
    reportRun(run, item, result);
  }
}
