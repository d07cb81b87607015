// One library's checks, told to the Testing view as they end.
import * as vscode from 'vscode';
import { checkTitles } from '../../data/check';
import type { CheckResult, CheckedLibrary } from '../../data/check';
import type { Finding } from '../../data/finding';
import { messageOf } from '../../data/input-error';
import { plainLine, plainLines } from '../../report/plain';
import { rangeOf } from '../diagnostics';
import { inertLine } from '../inert-text';
import { signalOf } from '../register-command';
import type { Checker } from './checker';

/** A library's item has its path as id, and a check's its name. */
export async function runLibrary(
  checker: Checker,
  run: vscode.TestRun,
  library: vscode.TestItem,
): Promise<CheckedLibrary | undefined> {
  const pending = new Map(library.children);
  for (const item of pending.values()) {
    explain(item, '');
    run.started(item);
  }

  function onResult(result: CheckResult): void {
    const item = pending.get(result.check.name);
    pending.delete(result.check.name);
    if (item) report(run, item, result);
  }

  try {
    const checked = await checker.check(library.id, { signal: signalOf(run.token), onResult });
    for (const note of checked?.library.notes ?? []) run.appendOutput(`${plainLine(note)}\r\n`);
    for (const item of pending.values()) {
      explain(item, 'Cancelled.');
      run.skipped(item);
    }
    return checked;
  } catch (error) {
    const message = new vscode.TestMessage(plainLine(messageOf(error)));
    for (const item of pending.values()) run.errored(item, message);
    throw error;
  }
}

/**
 * The API takes no message with a pass or a skip. A screen reader is given the description in place
 * of the label, so the check is named in it.
 */
function explain(item: vscode.TestItem, reason: string): void {
  item.description = reason ? `${item.id}: ${inertLine(reason)}` : undefined;
}

function report(run: vscode.TestRun, item: vscode.TestItem, result: CheckResult): void {
  const { name, status, reason = '' } = result.check;
  const line = `${item.parent?.label ?? ''}: ${checkTitles[name]}: ${status}. ${reason}`;
  run.appendOutput(`${plainLine(line)}\r\n`, undefined, item);

  if (status === 'passed' || status === 'skipped') {
    explain(item, reason);
    run[status](item);
    return;
  }
  const faults = result.findings.filter(({ severity }) => severity !== 'info');
  const fallback = new vscode.TestMessage(plainLine(reason || status));
  run.failed(item, faults.length > 0 ? faults.map(testMessageOf) : fallback);
}

function testMessageOf({ rule, message, location, output }: Finding): vscode.TestMessage {
  const lines = [`${plainLine(message)} [${rule}]`, ...(output ? plainLines(output) : [])];
  const testMessage = new vscode.TestMessage(lines.join('\n'));
  if (location.line)
    testMessage.location = new vscode.Location(vscode.Uri.file(location.path), rangeOf(location));
  return testMessage;
}
