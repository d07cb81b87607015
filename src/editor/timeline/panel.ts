// The extension's side of a timeline: it serves the page, and answers its messages.
import { isDeepStrictEqual } from 'node:util';
import * as vscode from 'vscode';
import type { Location } from '../../data/finding';
import type { Log } from '../log';
import { openLocation } from '../open-location';
import { columnBeside, servePage } from '../page/serve-page';
import { reportErrors } from '../register-command';
import { placeIn } from './protocol';
import type { FromPage, ToPage } from './protocol';

/** The zoom and the selection outlast a visit to the source. */
export const panelOptions = { retainContextWhenHidden: true };

/** Gives the way to replace the content. `whereIs` leads from a line of the run to the present one. */
export function attachTimeline(
  panel: vscode.WebviewPanel,
  first: ToPage,
  extensionUri: vscode.Uri,
  log: Log,
  whereIs = (location: Location) => location,
): (content: ToPage) => void {
  const { webview } = panel;
  let content = first;

  async function answer(message: FromPage): Promise<unknown> {
    switch (message.type) {
      case 'ready':
        return webview.postMessage(content);
      case 'save':
        return vscode.commands.executeCommand('opvet.saveTrace');
      case 'explain':
        return vscode.commands.executeCommand('opvet.explainRule', message.rule);
      case 'open': {
        const place = content.type === 'trace' && placeIn(content.trace, message.location);
        return place && openLocation(whereIs(place), columnBeside(panel));
      }
    }
  }

  const subscription = webview.onDidReceiveMessage((message: FromPage) =>
    reportErrors(log, () => answer(message)),
  );
  panel.onDidDispose(() => void subscription.dispose());
  servePage(webview, extensionUri, 'timeline');

  return (latest) => {
    // Drawing the page again loses its zoom and its selection.
    if (isDeepStrictEqual(latest, content)) return;
    content = latest;
    void webview.postMessage(content);
  };
}
