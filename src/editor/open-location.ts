// Opens a place that a run named. A saved trace may come from anyone, so only text is ever opened.
import path from 'node:path';
import * as vscode from 'vscode';
import type { Location } from '../data/finding';
import { InputError } from '../data/input-error';
import { fileKind } from '../engine';
import { rangeOf } from './diagnostics';
import type { Edits } from './edits/watch-edits';
import { workspaceFolders } from './folders';
import type { Log } from './log';
import { registerCommand } from './register-command';
import { editorPath } from './spellings';

/** The file itself, or for a run on another machine the longest end of its path that is here. */
export function findFile(named: string): string | undefined {
  const parts = named.split(/[\\/]/).filter((part) => part !== '' && part !== '..');
  const inWorkspace = parts.flatMap((_, first) =>
    workspaceFolders().map((folder) => path.join(folder.path, parts.slice(first).join('/'))),
  );
  // On Windows, a path that starts with two slashes would reach for another machine.
  const isLocal = path.isAbsolute(named) && !/^[\\/]{2}/.test(named);
  return [...(isLocal ? [named] : []), ...inWorkspace].find((file) => fileKind(file) === 'file');
}

export async function openLocation(location: Location, viewColumn?: vscode.ViewColumn) {
  const file = findFile(location.path);
  if (!file) throw new InputError(`There is no file ${location.path} here or in the workspace.`);
  const document = await vscode.workspace.openTextDocument(editorPath(file)).then(undefined, () => {
    throw new InputError(`${file} cannot be opened as text.`);
  });
  await vscode.window.showTextDocument(document, { selection: rangeOf(location), viewColumn });
}

export function registerOpenLocation(edits: Edits, log: Log): vscode.Disposable {
  return registerCommand('opvet.openLocation', log, (given) =>
    openLocation(edits.whereIs(given as Location)),
  );
}
