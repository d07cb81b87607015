// How a check or a run ended, told to the Testing view.
import path from 'node:path';
import * as vscode from 'vscode';
import type { Finding } from '../../data/finding';
import type { RunResult, RunStatus } from '../../data/run';
import { plainLine, plainLines } from '../../report/plain';
import { rangeOf } from '../diagnostics';
import { inertLine } from '../inert-text';
import { editorPath } from '../spellings';

interface Ending {
  status: RunStatus;
  reason?: string;
  findings: Finding[];
}

/**
 * The API takes no message with a pass or a skip. A screen reader is given the description in place
 * of the label, so the item is named in it.
 */
export function explain(item: vscode.TestItem, name: string, reason: string): void {
  // The editor takes `undefined` for no change, and would keep the last reason.
  item.description = reason ? inertLine(`${name}: ${reason}`) : '';
}

/** `name` is a short one for the item, and `title` starts its line of output. */
export function reportEnding(
  run: vscode.TestRun,
  item: vscode.TestItem,
  { name, title }: { name: string; title: string },
  { status, reason = '', findings }: Ending,
): void {
  run.appendOutput(`${plainLine(`${title}: ${status}. ${reason}`)}\r\n`, undefined, item);
  if (status === 'passed' || status === 'skipped') {
    explain(item, name, reason);
    run[status](item);
    return;
  }
  explain(item, name, '');
  // The editor goes to the first message, and a line of the kernel says more than the case's own.
  const isInItem = ({ location }: Finding) =>
    Number(editorPath(location.path) === item.uri?.fsPath);
  const faults = findings
    .filter(({ severity }) => severity !== 'info')
    .sort((a, b) => isInItem(a) - isInItem(b));
  const fallback = new vscode.TestMessage(plainLine(reason || status));
  const messages = faults.length > 0 ? faults.map(testMessageOf) : [fallback];
  // A click shows only a message that has a place.
  if (item.uri && !item.range && !messages.some(({ location }) => location))
    for (const message of messages)
      message.location = new vscode.Location(item.uri, new vscode.Position(0, 0));
  run.failed(item, messages);
}

export function reportRun(run: vscode.TestRun, item: vscode.TestItem, result: RunResult): void {
  const name = result.case ?? result.operator;
  reportEnding(run, item, { name, title: `${path.basename(result.library)}: ${name}` }, result);
}

function testMessageOf({ rule, message, location, output }: Finding): vscode.TestMessage {
  const lines = [`${plainLine(message)} [${rule}]`, ...(output ? plainLines(output) : [])];
  const testMessage = new vscode.TestMessage(lines.join('\n'));
  if (location.line)
    testMessage.location = new vscode.Location(
      vscode.Uri.file(editorPath(location.path)),
      rangeOf(location),
    );
  return testMessage;
}
