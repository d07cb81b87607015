// The Opvet output channel, and Show Log.
import * as vscode from 'vscode';
import { InputError, messageOf } from '../data/input-error';
import { plainLine, plainLines } from '../report/plain';

export interface Log {
  /** `quoted` is text with lines of its own, such as a plugin's output. */
  info(message: string, quoted?: string): void;
  warn(message: string, quoted?: string): void;
  /** Records a failure of Opvet's own. */
  error: (error: unknown) => void;
  dispose(): void;
}

export function createLog(): Log {
  const channel = vscode.window.createOutputChannel('Opvet', { log: true });
  const command = vscode.commands.registerCommand('opvet.showLog', () => channel.show(true));
  return {
    info: (message, quoted) => channel.info(entry(message, quoted)),
    warn: (message, quoted) => channel.warn(entry(message, quoted)),
    error(error) {
      const isBug = error instanceof Error && !(error instanceof InputError);
      channel.error(entry(messageOf(error), isBug ? error.stack : undefined));
    },
    dispose: () => void vscode.Disposable.from(channel, command).dispose(),
  };
}

// The margin keeps a quoted line from passing for an entry of the log.
function entry(message: string, quoted?: string): string {
  const lines = quoted ? plainLines(quoted).map((line) => `  | ${line}`) : [];
  return [plainLine(message), ...lines].join('\n');
}
