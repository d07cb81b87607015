// Add Folder to Search Paths, on the row of a missing dependency. The changed setting reloads the library.
import path from 'node:path';
import * as vscode from 'vscode';
import { realFolder } from '../../engine';
import type { Folder } from '../../engine';
import { editJsonFile } from '../edit-json-file';
import { placeOf, shortPath, workspaceFolders } from '../folders';
import { inertLine } from '../inert-text';
import type { Log } from '../log';
import { registerCommand } from '../register-command';
import type { Settings } from '../settings';
import { requireTrust } from '../trust';
import type { StrayRow } from './dependency-rows';

const asWritten = (relative: string) => (relative.startsWith('~') ? `./${relative}` : relative);

/** A folder as a setting of `owner` should name it, so that it holds in another checkout. */
function portable(folder: string, owner: Folder | undefined): string {
  // Only what is inside a workspace folder has a place, and this may be that folder itself.
  const place = placeOf(path.join(folder, 'file'));
  if (!place) return folder;
  const relative = path.dirname(place.relative).replaceAll(path.sep, '/');
  if (place.folder.path !== owner?.path)
    return path.posix.join(`\${workspaceFolder:${place.folder.name}}`, relative);
  return asWritten(relative);
}

/** As an edit, so that the file's comments and unsaved changes stay. */
async function addToProjectFile(file: string, folder: string): Promise<string> {
  const relative = path.relative(realFolder(path.dirname(file)), realFolder(folder));
  const added = asWritten(relative.replaceAll(path.sep, '/') || '.');
  await editJsonFile(file, ['searchPaths', -1], added);
  return added;
}

async function addToSetting(folder: string, owner: Folder | undefined): Promise<string> {
  const values = vscode.workspace.getConfiguration('opvet', owner && vscode.Uri.file(owner.path));
  // The new list hides any that it inherits, so it starts from the one in force.
  const inForce = [values.get<unknown>('searchPaths') ?? []].flat();
  const added = portable(folder, owner ?? workspaceFolders()[0]);
  const { WorkspaceFolder, Workspace } = vscode.ConfigurationTarget;
  const target = owner ? WorkspaceFolder : Workspace;
  await values.update('searchPaths', [...new Set([...inForce, added])], target);
  return added;
}

async function choose(folders: string[]): Promise<string | undefined> {
  if (folders.length < 2) return folders[0];
  const items = folders.map((folder, index) => ({
    label: inertLine(shortPath(folder)),
    description: index === 0 ? 'nearest to the library' : undefined,
    folder,
  }));
  const placeHolder = 'Several folders have this file. Pick the one to search';
  return (await vscode.window.showQuickPick(items, { placeHolder }))?.folder;
}

export function registerAddSearchPath(settings: Settings, log: Log): vscode.Disposable {
  return registerCommand('opvet.addSearchPath', log, async (node) => {
    const stray = (node as { row?: Partial<StrayRow> } | undefined)?.row?.stray;
    if (!stray) return;
    requireTrust();
    const folder = await choose(stray.folders);
    if (!folder) return;
    const owner = placeOf(stray.neededBy)?.folder;
    // A setting would hide the project's own list, and CI would not get it.
    const { file } = settings.of(owner);
    if (file && !settings.isSet('searchPaths', owner))
      log.info(`Added ${await addToProjectFile(file, folder)} to searchPaths in ${file}.`);
    else log.info(`Added ${await addToSetting(folder, owner)} to opvet.searchPaths.`);
  });
}
