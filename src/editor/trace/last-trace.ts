// The latest trace: its findings in Problems, Show Timeline, Save Trace… and Clear Trace.
import { homedir } from 'node:os';
import path from 'node:path';
import * as vscode from 'vscode';
import { InputError } from '../../data/input-error';
import type { Trace } from '../../data/trace';
import { traceFiles } from '../../engine';
import { workspaceFolders } from '../folders';
import { inertLine } from '../inert-text';
import type { Log } from '../log';
import type { EditorPolicy } from '../policy';
import type { Problems } from '../problems';
import { registerCommand } from '../register-command';
import { attachTimeline, panelOptions } from '../timeline/panel';

export interface LastTrace {
  /** Gives the trace as it is shown, under the user's policy. */
  show(trace: Trace): Trace;
  dispose(): void;
}

const programOf = ({ command: [program = ''] }: Trace) => path.basename(program);

export function createLastTrace(
  extensionUri: vscode.Uri,
  problems: Problems,
  policy: EditorPolicy,
  log: Log,
): LastTrace {
  let last: Trace | undefined;
  let panel: vscode.WebviewPanel | undefined;

  const publish = () => problems.fromRun('trace', policy.apply(last?.findings ?? []));

  function replace(trace: Trace | undefined): void {
    last = trace;
    panel?.dispose();
    publish();
    void vscode.commands.executeCommand('setContext', 'opvet.traced', trace !== undefined);
  }

  function required(): Trace {
    if (!last) throw new InputError('There is no trace yet. Run Trace Program… first.');
    return policy.applyToTrace(last);
  }

  function showTimeline(column = vscode.ViewColumn.Active): void {
    const trace = required();
    if (panel) {
      panel.reveal();
      return;
    }
    const title = `Trace of ${inertLine(programOf(trace))}`;
    panel = vscode.window.createWebviewPanel('opvet.timeline', title, column, panelOptions);
    panel.onDidDispose(() => (panel = undefined));
    attachTimeline(panel, { type: 'trace', trace, isSaved: false }, extensionUri, log);
  }

  const commands = vscode.Disposable.from(
    policy.onChange(publish),
    registerCommand('opvet.showTimeline', log, () => showTimeline()),
    registerCommand('opvet.saveTrace', log, () => save(required())),
    registerCommand('opvet.clearTrace', log, () => replace(undefined)),
  );
  return {
    show(trace) {
      const column = panel?.viewColumn;
      replace(trace);
      showTimeline(column);
      return required();
    },
    dispose() {
      commands.dispose();
      panel?.dispose();
    },
  };
}

async function save(trace: Trace): Promise<void> {
  const { traceExtension, writeTrace } = await traceFiles();
  const folder = workspaceFolders()[0]?.path ?? homedir();
  const target = await vscode.window.showSaveDialog({
    title: 'Save Trace',
    defaultUri: vscode.Uri.file(path.join(folder, `${programOf(trace)}.${traceExtension}`)),
    filters: { 'Opvet trace': [traceExtension] },
  });
  if (!target) return;
  if (target.scheme !== 'file')
    throw new InputError('Save the trace on the machine that has the workspace.');
  await writeTrace(target.fsPath, trace);
}
