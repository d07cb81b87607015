// The workspace's folders as paths.
import path from 'node:path';
import * as vscode from 'vscode';
import { isInside, realFolder } from '../engine';
import type { Folder } from '../engine';

export function workspaceFolders(): Folder[] {
  return (vscode.workspace.workspaceFolders ?? [])
    .filter(({ uri }) => uri.scheme === 'file')
    .map(({ name, uri }) => ({ name, path: uri.fsPath }));
}

/** The innermost folder that holds a file, and the file's path within it. */
export function placeOf(file: string): { folder: Folder; relative: string } | undefined {
  // A library's path has its links resolved, and a folder may have been opened through one.
  return workspaceFolders()
    .flatMap((folder) =>
      [folder.path, realFolder(folder.path)]
        .filter((spelling) => isInside(spelling, file))
        .map((spelling) => ({ folder, relative: path.relative(spelling, file) })),
    )
    .sort((a, b) => a.relative.length - b.relative.length)[0];
}

/** A path as the user knows it: from its folder, which is named when there are several. */
export function shortPath(file: string): string {
  const place = placeOf(file);
  if (!place) return file;
  const { folder, relative } = place;
  return workspaceFolders().length > 1 ? path.join(folder.name, relative) : relative;
}
