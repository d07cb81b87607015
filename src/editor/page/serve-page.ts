// Puts one of Opvet's pages into a webview: dist/NAME.js, with media/NAME.css.
import { randomUUID } from 'node:crypto';
import * as vscode from 'vscode';

/** Nothing from a trace or a run goes into this text. */
export function servePage(webview: vscode.Webview, extensionUri: vscode.Uri, name: string): void {
  const address = (file: string) =>
    webview.asWebviewUri(vscode.Uri.joinPath(extensionUri, file)).toString();
  const nonce = randomUUID();
  const policy = `default-src 'none'; script-src 'nonce-${nonce}'; style-src ${webview.cspSource}; base-uri 'none'; form-action 'none'; require-trusted-types-for 'script'`;
  webview.options = {
    enableScripts: true,
    enableForms: false,
    localResourceRoots: ['dist', 'media'].map((each) => vscode.Uri.joinPath(extensionUri, each)),
  };
  webview.html = `<!doctype html>
<html lang="en">
  <head>
    <meta charset="utf-8">
    <meta http-equiv="Content-Security-Policy" content="${policy}">
    <meta name="viewport" content="width=device-width, initial-scale=1">
    <title>Opvet ${name}</title>
    <link rel="stylesheet" href="${address('media/page.css')}">
    <link rel="stylesheet" href="${address(`media/${name}.css`)}">
  </head>
  <body><script nonce="${nonce}" src="${address(`dist/${name}.js`)}"></script></body>
</html>`;
}

/** The column for a source file, so that the page stays in sight. */
export function columnBeside({ viewColumn }: vscode.WebviewPanel): vscode.ViewColumn {
  const { One, Two } = vscode.ViewColumn;
  return viewColumn === One ? Two : One;
}
