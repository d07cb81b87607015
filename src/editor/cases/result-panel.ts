// The one panel that shows a case's result. It follows that case from run to run.
import * as vscode from 'vscode';
import type { Finding } from '../../data/finding';
import type { RunResult } from '../../data/run';
import { shortPath } from '../folders';
import { inertLine } from '../inert-text';
import type { Log } from '../log';
import { openLocation } from '../open-location';
import { columnBeside, servePage } from '../page/serve-page';
import type { EditorPolicy } from '../policy';
import { reportErrors } from '../register-command';
import type { CaseFiles } from './case-files';
import { idOf } from './case-ref';
import type { CaseRef } from './case-ref';
import type { CaseResults } from './case-results';
import type { FromPage, ToPage } from './protocol';

const commands = {
  run: 'opvet.runCase',
  debug: 'opvet.debugCase',
  accept: 'opvet.acceptOutputs',
};

const outdated = 'The case or the library has changed since this run.';

export interface ResultPanelParts {
  extensionUri: vscode.Uri;
  files: CaseFiles;
  results: CaseResults;
  policy: EditorPolicy;
  log: Log;
}

export type ResultPanel = ReturnType<typeof createResultPanel>;

export function createResultPanel({ extensionUri, files, results, policy, log }: ResultPanelParts) {
  let panel: vscode.WebviewPanel | undefined;
  let shown: { ref: CaseRef; result: RunResult; findings: Finding[] } | undefined;

  const post = (message: ToPage) => void panel?.webview.postMessage(message);

  async function draw(): Promise<void> {
    const { resultView } = await import('./result-view');
    if (!shown) return;
    const { ref, result } = shown;
    shown.findings = policy.apply(result.findings);
    const view = resultView(idOf(ref), result, shown.findings, shortPath(result.library));
    post({ type: 'result', result: view });
    if (!results.of(ref)) post({ type: 'notice', text: outdated });
  }

  function follow(): void {
    if (!shown) return;
    const latest = results.of(shown.ref);
    if (!latest) post({ type: 'notice', text: outdated });
    if (!latest || latest.isTrimmed || latest.result === shown.result) return;
    shown.result = latest.result;
    draw().catch(log.error);
  }

  async function answer(message: FromPage, from: vscode.WebviewPanel): Promise<unknown> {
    if (!shown) return;
    const { ref, result, findings } = shown;
    switch (message.type) {
      case 'ready':
        return draw();
      case 'edit':
        return openLocation(
          (await files.caseAt(ref)).location ?? { path: ref.file },
          columnBeside(from),
        );
      case 'open': {
        const location = findings[message.finding]?.location;
        return location && openLocation(location, columnBeside(from));
      }
      case 'explain':
        return vscode.commands.executeCommand('opvet.explainRule', findings[message.finding]?.rule);
      default:
        return vscode.commands.executeCommand(commands[message.type], ref, result.library);
    }
  }

  function open(): vscode.WebviewPanel {
    const place = { viewColumn: vscode.ViewColumn.Beside, preserveFocus: true };
    // The selection and the open tensors outlast a visit to another tab.
    const made = vscode.window.createWebviewPanel('opvet.result', 'Result', place, {
      retainContextWhenHidden: true,
    });
    made.webview.onDidReceiveMessage((message: FromPage) =>
      reportErrors(log, () => answer(message, made)),
    );
    made.onDidDispose(() => (panel = shown = undefined));
    servePage(made.webview, extensionUri, 'result');
    return made;
  }

  const subscriptions = vscode.Disposable.from(
    results.onDidChange(follow),
    policy.onChange(() => void draw().catch(log.error)),
  );
  return {
    async show(ref: CaseRef, result: RunResult): Promise<void> {
      const isNew = shown?.result !== result;
      if (isNew) shown = { ref, result, findings: [] };
      panel?.reveal(undefined, true);
      // A new page asks for the result when it is ready.
      if (panel && isNew) await draw();
      panel ??= open();
      panel.title = inertLine(`Result of ${ref.name}`);
    },
    /** The case that it shows. */
    current: () => shown?.ref,
    /** Says on the page of a case that it is being run, or with no text that it no longer is. */
    tell(ref: CaseRef, text: string): void {
      if (shown && idOf(shown.ref) === idOf(ref))
        post({ type: 'notice', text: text || (results.of(ref) ? '' : outdated) });
    },
    dispose() {
      subscriptions.dispose();
      panel?.dispose();
    },
  };
}
