// The extension's side of a timeline: it serves the page, and answers its messages.
import * as vscode from 'vscode';
import type { Log } from '../log';
import { openLocation } from '../open-location';
import { columnBeside, servePage } from '../page/serve-page';
import { reportErrors } from '../register-command';
import { namesSource } from './protocol';
import type { FromPage, ToPage } from './protocol';

/** The zoom and the selection outlast a visit to the source. */
export const panelOptions = { retainContextWhenHidden: true };

export function attachTimeline(
  panel: vscode.WebviewPanel,
  content: ToPage,
  extensionUri: vscode.Uri,
  log: Log,
): void {
  const { webview } = panel;

  async function answer(message: FromPage): Promise<unknown> {
    switch (message.type) {
      case 'ready':
        return webview.postMessage(content);
      case 'save':
        return vscode.commands.executeCommand('opvet.saveTrace');
      case 'explain':
        return vscode.commands.executeCommand('opvet.explainRule', message.rule);
      case 'open': {
        if (content.type !== 'trace' || !namesSource(content.trace, message.location.path)) return;
        return openLocation(message.location, columnBeside(panel));
      }
    }
  }

  const subscription = webview.onDidReceiveMessage((message: FromPage) =>
    reportErrors(log, () => answer(message)),
  );
  panel.onDidDispose(() => void subscription.dispose());
  servePage(webview, extensionUri, 'timeline');
}
