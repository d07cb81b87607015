import * as vscode from 'vscode';
import { InputError, messageOf } from '../model/input-error';
import type { Log } from './log';
import { notify, showLog } from './notify';

/** Registers a command whose errors end here, as a notification that names the cause. */
export function registerCommand(
  id: `opvet.${string}`,
  log: Log,
  run: (...args: unknown[]) => unknown,
): vscode.Disposable {
  return vscode.commands.registerCommand(id, async (...args: unknown[]) => {
    try {
      await run(...args);
    } catch (error) {
      if (error instanceof vscode.CancellationError) return;
      log.error(error);
      const lead = error instanceof InputError ? '' : 'Opvet failed: ';
      notify('error', lead + messageOf(error), showLog);
    }
  });
}

/** The engine's form of a cancellation token. A command that it aborts ends quietly. */
export function signalOf(token: vscode.CancellationToken): AbortSignal {
  const controller = new AbortController();
  token.onCancellationRequested(() => controller.abort(new vscode.CancellationError()));
  return controller.signal;
}
