// VS Code gives a command in the view's title the focused row, just as it gives one on that row.
// These twins leave the row out, so that the title's commands always ask.
import * as vscode from 'vscode';

const names = ['loadLibrary', 'unloadLibrary', 'checkModel'];

export function registerTitleCommands(): vscode.Disposable {
  return vscode.Disposable.from(
    ...names.map((name) =>
      vscode.commands.registerCommand(`opvet.title.${name}`, () =>
        vscode.commands.executeCommand(`opvet.${name}`),
      ),
    ),
  );
}
