import * as vscode from 'vscode';
import { inertLine } from './inert-text';

/** A button of a notification, and the command that it runs. */
export interface Action {
  title: string;
  command: string;
  args?: unknown[];
}

export const showLog: Action = { title: 'Show Log', command: 'opvet.showLog' };
export const showProblems: Action = {
  title: 'Show Problems',
  command: 'workbench.actions.view.problems',
};

const methods = {
  info: 'showInformationMessage',
  warning: 'showWarningMessage',
  error: 'showErrorMessage',
} as const;

/** Shows plain text, and does not wait: a notification may stay unanswered for good. */
export function notify(level: keyof typeof methods, message: string, ...actions: Action[]): void {
  void vscode.window[methods[level]](inertLine(message), ...actions).then(
    (chosen) => chosen && vscode.commands.executeCommand(chosen.command, ...(chosen.args ?? [])),
  );
}
