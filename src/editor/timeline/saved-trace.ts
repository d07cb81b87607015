// The read-only editor for *.opvet-trace files. It runs nothing, and so needs no trust.
import path from 'node:path';
import * as vscode from 'vscode';
import { messageOf } from '../../data/input-error';
import { stampOf, traceFiles } from '../../engine';
import { watchChanges } from '../libraries/rebuild-watch';
import type { Log } from '../log';
import { attachTimeline, panelOptions } from './panel';
import type { ToPage } from './protocol';

async function contentOf(uri: vscode.Uri): Promise<ToPage> {
  const { parseTrace, readTrace } = await traceFiles();
  // Such as an earlier revision from source control.
  const readElsewhere = async () =>
    parseTrace(
      new TextDecoder().decode(await vscode.workspace.fs.readFile(uri)),
      path.posix.basename(uri.path),
    );
  try {
    const trace = await (uri.scheme === 'file' ? readTrace(uri.fsPath) : readElsewhere());
    return { type: 'trace', trace, isSaved: true };
  } catch (error) {
    return { type: 'error', message: messageOf(error) };
  }
}

export function registerSavedTraces(extensionUri: vscode.Uri, log: Log): vscode.Disposable {
  const provider: vscode.CustomReadonlyEditorProvider = {
    openCustomDocument: (uri) => ({ uri, dispose: () => undefined }),
    async resolveCustomEditor({ uri }, panel, closed) {
      const stampNow = () => stampOf(uri.fsPath);
      const first = await stampNow();
      const content = await contentOf(uri);
      if (closed.isCancellationRequested) return;
      const show = attachTimeline(panel, content, extensionUri, log);
      if (uri.scheme !== 'file') return;
      const reread = () => void contentOf(uri).then(show).catch(log.error);
      const isWhole = async () => (await contentOf(uri)).type === 'trace';
      panel.onDidDispose(watchChanges({ first, stampNow, isWhole }, reread));
    },
  };
  return vscode.window.registerCustomEditorProvider('opvet.savedTrace', provider, {
    webviewOptions: panelOptions,
  });
}
