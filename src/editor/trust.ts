import * as vscode from 'vscode';
import { notify } from './notify';

export const isTrusted = () => vscode.workspace.isTrusted;

/** After a reload, the editor's own `isWorkspaceTrusted` can stay false in a trusted window, hiding our menus. */
export function publishTrust(): void {
  void vscode.commands.executeCommand('setContext', 'opvet.trusted', isTrusted());
}

/** For a command that runs native code: says why not, and cancels it, in Restricted Mode. */
export function requireTrust(action = 'Loading a library'): void {
  if (isTrusted()) return;
  notify('warning', `${action} runs its code, which Opvet does not do in Restricted Mode.`, {
    title: 'Manage Workspace Trust',
    command: 'workbench.trust.manage',
  });
  throw new vscode.CancellationError();
}
