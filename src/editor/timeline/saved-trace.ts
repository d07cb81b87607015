// The read-only editor for *.opvet-trace files. It runs nothing, and so needs no trust.
import path from 'node:path';
import * as vscode from 'vscode';
import { messageOf } from '../../data/input-error';
import { traceFiles } from '../../engine';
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
      const content = await contentOf(uri);
      if (!closed.isCancellationRequested) attachTimeline(panel, content, extensionUri, log);
    },
  };
  return vscode.window.registerCustomEditorProvider('opvet.savedTrace', provider, {
    webviewOptions: panelOptions,
  });
}
