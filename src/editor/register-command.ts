import * as vscode from 'vscode';
import { InputError, messageOf } from '../data/input-error';
import type { Log } from './log';
import { notify, showLog } from './notify';

/** Does what the user asked for. Its errors end here, as a notification that names the cause. */
export async function reportErrors(log: Log, run: () => unknown): Promise<void> {
  try {
    await run();
  } catch (error) {
    if (error instanceof vscode.CancellationError) return;
    log.error(error);
    const lead = error instanceof InputError ? '' : 'Opvet failed: ';
    notify('error', lead + messageOf(error), showLog);
  }
}

export function registerCommand(
  id: `opvet.${string}`,
  log: Log,
  run: (...args: unknown[]) => unknown,
): vscode.Disposable {
  return vscode.commands.registerCommand(id, (...args: unknown[]) =>
    reportErrors(log, () => run(...args)),
  );
}

/** The engine's form of a cancellation token. A command that it aborts ends quietly. */
export function signalOf(token: vscode.CancellationToken): AbortSignal {
  const controller = new AbortController();
  const abort = () => controller.abort(new vscode.CancellationError());
  if (token.isCancellationRequested) abort();
  token.onCancellationRequested(abort);
  return controller.signal;
}
