// The Python that the Python extension has chosen for each folder, in whose environment PyTorch may be.
import * as vscode from 'vscode';
import type { Folder } from '../engine';

/** The part of that extension's API that is needed. */
interface PythonApi {
  environments: {
    getActiveEnvironmentPath(resource?: vscode.Uri): { path: string };
    onDidChangeActiveEnvironmentPath: vscode.Event<unknown>;
  };
}

/** Asking starts that extension, and so Python, which is left until a library needs it. */
export function followPython(onChange: () => void) {
  let api: PythonApi | undefined;
  let subscription: vscode.Disposable | undefined;
  let starting: Promise<void> | undefined;

  async function start(): Promise<void> {
    const started = await vscode.extensions
      .getExtension<Partial<PythonApi>>('ms-python.python')
      ?.activate();
    if (!started?.environments) return;
    api = { environments: started.environments };
    subscription = api.environments.onDidChangeActiveEnvironmentPath(onChange);
    onChange();
  }

  return {
    start: () => (starting ??= start()),
    of: (folder?: Folder) =>
      api?.environments.getActiveEnvironmentPath(folder && vscode.Uri.file(folder.path)).path,
    dispose: () => void subscription?.dispose(),
  };
}
