// Add Folder to Search Paths, on the row of a missing dependency. The changed setting reloads the library.
import path from 'node:path';
import * as vscode from 'vscode';
import { placeOf, workspaceFolders } from '../folders';
import type { Log } from '../log';
import { registerCommand } from '../register-command';
import type { Folder } from '../setting-paths';
import { requireTrust } from '../trust';
import type { StrayRow } from './dependency-rows';

/** A folder as a setting of `owner` should name it, so that it holds in another checkout. */
function portable(folder: string, owner: Folder | undefined): string {
  // Only what is inside a workspace folder has a place, and this may be that folder itself.
  const place = placeOf(path.join(folder, 'file'));
  if (!place) return folder;
  const relative = path.dirname(place.relative).replaceAll(path.sep, '/');
  if (place.folder.path !== owner?.path)
    return path.posix.join(`\${workspaceFolder:${place.folder.name}}`, relative);
  return relative.startsWith('~') ? `./${relative}` : relative;
}

export function registerAddSearchPath(log: Log): vscode.Disposable {
  return registerCommand('opvet.addSearchPath', log, async (node) => {
    const stray = (node as { row?: Partial<StrayRow> } | undefined)?.row?.stray;
    if (!stray) return;
    requireTrust();
    const owner = placeOf(stray.neededBy)?.folder;
    const values = vscode.workspace.getConfiguration('opvet', owner && vscode.Uri.file(owner.path));
    // The new list hides any that it inherits, so it starts from the one in force.
    const inForce = [values.get<unknown>('searchPaths') ?? []].flat();
    const added = portable(stray.folder, owner ?? workspaceFolders()[0]);
    const { WorkspaceFolder, Workspace } = vscode.ConfigurationTarget;
    const target = owner ? WorkspaceFolder : Workspace;
    await values.update('searchPaths', [...new Set([...inForce, added])], target);
    log.info(`Added ${added} to opvet.searchPaths.`);
  });
}
