// The latest trace: its findings in Problems, Show Timeline, Save Trace… and Clear Trace.
import { homedir } from 'node:os';
import path from 'node:path';
import * as vscode from 'vscode';
import { InputError } from '../../data/input-error';
import type { Trace } from '../../data/trace';
import { traceFiles } from '../../engine';
import type { TracedBuild } from '../../engine';
import type { Edits } from '../edits/watch-edits';
import { workspaceFolders } from '../folders';
import { inertLine } from '../inert-text';
import type { Log } from '../log';
import type { EditorPolicy } from '../policy';
import type { Problems } from '../problems';
import { registerCommand } from '../register-command';
import { attachTimeline, panelOptions } from '../timeline/panel';
import { sourcePlacesOf } from '../timeline/protocol';
import type { ToPage } from '../timeline/protocol';
import { watchBuilds } from './watch-builds';

export interface LastTrace {
  /** Gives the trace as it is shown, under the user's policy. */
  show(trace: Trace, builds: TracedBuild[]): Trace;
  dispose(): void;
}

const programOf = ({ command: [program = ''] }: Trace) => path.basename(program);

export function createLastTrace(
  extensionUri: vscode.Uri,
  problems: Problems,
  policy: EditorPolicy,
  edits: Edits,
  log: Log,
): LastTrace {
  let last: Trace | undefined;
  let outOfDate: string | undefined;
  let stopWatching: (() => void) | undefined;
  let timeline: { panel: vscode.WebviewPanel; show: (content: ToPage) => void } | undefined;

  const content = (): ToPage => ({ type: 'trace', trace: required(), isSaved: false, outOfDate });

  function publish(): void {
    const findings = policy.apply(last?.findings ?? []);
    problems.fromRun(
      'trace',
      outOfDate ? findings.map((each) => ({ ...each, outOfDate })) : findings,
    );
    timeline?.show(content());
  }

  function replace(trace?: Trace, builds: TracedBuild[] = []): void {
    stopWatching?.();
    timeline?.panel.dispose();
    last = trace;
    outOfDate = undefined;
    publish();
    if (trace) edits.pin('timeline', sourcePlacesOf(trace));
    stopWatching = watchBuilds(builds, (file) => {
      outOfDate = `${path.basename(file)} has changed since the trace.`;
      publish();
    });
    void vscode.commands.executeCommand('setContext', 'opvet.traced', trace !== undefined);
  }

  function required(): Trace {
    if (!last) throw new InputError('There is no trace yet. Run Trace Program… first.');
    return policy.applyToTrace(last);
  }

  function showTimeline(column = vscode.ViewColumn.Active): void {
    const trace = required();
    if (timeline) {
      timeline.panel.reveal();
      return;
    }
    const title = `Trace of ${inertLine(programOf(trace))}`;
    const panel = vscode.window.createWebviewPanel('opvet.timeline', title, column, panelOptions);
    panel.onDidDispose(() => (timeline = undefined));
    timeline = { panel, show: attachTimeline(panel, content(), extensionUri, log, edits.whereIs) };
  }

  const commands = vscode.Disposable.from(
    policy.onChange(publish),
    registerCommand('opvet.showTimeline', log, () => showTimeline()),
    registerCommand('opvet.saveTrace', log, () => save(required())),
    registerCommand('opvet.clearTrace', log, () => replace()),
  );
  return {
    show(trace, builds) {
      const column = timeline?.panel.viewColumn;
      replace(trace, builds);
      showTimeline(column);
      return required();
    },
    dispose() {
      commands.dispose();
      stopWatching?.();
      timeline?.panel.dispose();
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
