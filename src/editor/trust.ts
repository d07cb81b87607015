import * as vscode from 'vscode';
import { notify } from './notify';

/** For a command that runs native code: says why not, and cancels it, in Restricted Mode. */
export function requireTrust(): void {
  if (vscode.workspace.isTrusted) return;
  notify(
    'warning',
    'Loading a library runs its code, which Opvet does not do in Restricted Mode.',
    {
      title: 'Manage Workspace Trust',
      command: 'workbench.trust.manage',
    },
  );
  throw new vscode.CancellationError();
}
