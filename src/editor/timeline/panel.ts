// The extension's side of a timeline: it serves the page, and answers its messages.
import { randomUUID } from 'node:crypto';
import * as vscode from 'vscode';
import type { Log } from '../log';
import { openLocation } from '../open-location';
import { reportErrors } from '../register-command';
import { namesSource } from './protocol';
import type { FromPage, ToPage } from './protocol';

/** The zoom and the selection outlast a visit to the source. */
export const panelOptions = { retainContextWhenHidden: true };

/** Nothing from a trace goes into this text. */
function pageOf(webview: vscode.Webview, extensionUri: vscode.Uri): string {
  const address = (file: string) =>
    webview.asWebviewUri(vscode.Uri.joinPath(extensionUri, file)).toString();
  const nonce = randomUUID();
  const policy = `default-src 'none'; script-src 'nonce-${nonce}'; style-src ${webview.cspSource}; base-uri 'none'; form-action 'none'; require-trusted-types-for 'script'`;
  return `<!doctype html>
<html lang="en">
  <head>
    <meta charset="utf-8">
    <meta http-equiv="Content-Security-Policy" content="${policy}">
    <meta name="viewport" content="width=device-width, initial-scale=1">
    <title>Timeline</title>
    <link rel="stylesheet" href="${address('media/timeline.css')}">
  </head>
  <body><script nonce="${nonce}" src="${address('dist/timeline.js')}"></script></body>
</html>`;
}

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
        // In another column, so that the timeline stays in sight.
        const { One, Two } = vscode.ViewColumn;
        return openLocation(message.location, panel.viewColumn === One ? Two : One);
      }
    }
  }

  const subscription = webview.onDidReceiveMessage((message: FromPage) =>
    reportErrors(log, () => answer(message)),
  );
  panel.onDidDispose(() => void subscription.dispose());
  webview.options = {
    enableScripts: true,
    enableForms: false,
    localResourceRoots: ['dist', 'media'].map((name) => vscode.Uri.joinPath(extensionUri, name)),
  };
  webview.html = pageOf(webview, extensionUri);
}
