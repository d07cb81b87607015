// Reads the opvet.* settings, and tells the user once of each value that cannot be used.
import * as vscode from 'vscode';
import { workspaceFolders } from './folders';
import type { Log } from './log';
import { notify } from './notify';
import type { Folder } from './setting-paths';
import type { SettingSource } from './setting-values';

/** The settings of one folder. Without one: the workspace's, with paths from its first folder. */
export type Settings = (folder?: Folder) => SettingSource;

export function createSettings(log: Log): Settings {
  const told = new Set<string>();

  function complain(key: string, problem: string): void {
    const message = `A value of opvet.${key} is ignored: ${problem}.`;
    if (told.has(message)) return;
    told.add(message);
    log.warn(message);
    notify('warning', message, {
      title: 'Open Settings',
      command: 'workbench.action.openSettings',
      args: [`opvet.${key}`],
    });
  }

  return (folder) => {
    const folders = workspaceFolders();
    const values = vscode.workspace.getConfiguration(
      'opvet',
      folder ? vscode.Uri.file(folder.path) : null,
    );
    return { folder: folder ?? folders[0], folders, complain, get: (key) => values.get(key) };
  };
}

/** Calls back when one of the settings changes, or the folders that give their paths a meaning. */
export function onSettingsChange(keys: string[], listener: () => void): vscode.Disposable {
  return vscode.Disposable.from(
    vscode.workspace.onDidChangeWorkspaceFolders(listener),
    vscode.workspace.onDidChangeConfiguration((change) => {
      if (keys.some((key) => change.affectsConfiguration(`opvet.${key}`))) listener();
    }),
  );
}
