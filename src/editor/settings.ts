// Each folder's configuration: its opvet.json, and over that the settings that the user has set.
import path from 'node:path';
import * as vscode from 'vscode';
import type { Exclusion } from '../data/settings';
import { configurationReaders, resolveConfiguration } from '../engine';
import type { Configuration, Folder } from '../engine';
import { workspaceFolders } from './folders';
import type { Log } from './log';
import { notify } from './notify';
import { watchProjectFiles } from './project-files';
import { followPython } from './python-environment';

export interface Settings {
  /** The configuration of one folder. Without one: the workspace's, with paths from its first folder. */
  of(folder?: Folder): Configuration;
  /** Whether the user has set this key in the editor, which then wins over opvet.json. */
  isSet(key: string, folder?: Folder): boolean;
  /** Adds the Python extension's choice to each configuration from now on. */
  askForPython(): Promise<void>;
  /** Calls back when a configuration changes, or only when `part` of one does. */
  onChange(listener: () => void, part?: keyof Configuration): vscode.Disposable;
}

function userValue(key: string, folder: Folder | undefined): unknown {
  const values = vscode.workspace.getConfiguration(
    'opvet',
    folder ? vscode.Uri.file(folder.path) : null,
  );
  const { globalValue, workspaceValue, workspaceFolderValue } = values.inspect(key) ?? {};
  const isSet = [globalValue, workspaceValue, workspaceFolderValue].some(
    (each) => each !== undefined,
  );
  return isSet ? values.get(key) : undefined;
}

export async function openSettings(context: vscode.ExtensionContext, log: Log): Promise<Settings> {
  const { readLayer } = await configurationReaders();
  const changes = new vscode.EventEmitter<void>();
  const resolved = new Map<string | undefined, Configuration>();
  const told = new Set<string>();

  function refresh(): void {
    resolved.clear();
    changes.fire();
  }
  const python = followPython(refresh);
  const projectFiles = await watchProjectFiles(context, refresh, log);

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

  function resolve(given: Folder | undefined): Configuration {
    const folders = workspaceFolders();
    const folder = given ?? folders[0];
    const project = projectFiles.layerOf(folder);
    const paths = [folder ?? [], folders].flat().map((each) => each.path);
    const home = project.file ? [path.dirname(project.file)] : [];
    return resolveConfiguration(
      project,
      readLayer({ folder, folders, complain, get: (key) => userValue(key, given) }),
      { folders: [...new Set([...paths, ...home])], python: python.of(folder) },
    );
  }

  function of(folder?: Folder): Configuration {
    const configuration = resolved.get(folder?.path) ?? resolve(folder);
    resolved.set(folder?.path, configuration);
    return configuration;
  }

  context.subscriptions.push(
    changes,
    python,
    vscode.workspace.onDidChangeConfiguration((change) => {
      if (change.affectsConfiguration('opvet')) refresh();
    }),
  );
  return {
    of,
    askForPython: python.start,
    isSet: (key, folder) => userValue(key, folder) !== undefined,
    onChange(listener, part) {
      if (!part) return changes.event(listener);
      const state = () =>
        JSON.stringify([undefined, ...workspaceFolders()].map((each) => [each, of(each)[part]]));
      let last = state();
      return changes.event(() => {
        const before = last;
        last = state();
        if (last !== before) listener();
      });
    },
  };
}

/** What is left out of the workspace. Each folder's opvet.json speaks for the files below it. */
export function exclusionsOf(settings: Settings): Exclusion[] {
  return workspaceFolders().flatMap((folder) => settings.of(folder).exclude);
}
