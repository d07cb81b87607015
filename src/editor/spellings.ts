// Links give one file several paths, which VS Code takes for several files.
import path from 'node:path';
import * as vscode from 'vscode';
import type { Location } from '../data/finding';
import { realFolder } from '../engine';
import { placeOf } from './folders';

const realPaths = new Map<string, string>();

/** The same for each path of a file, and still the same once the file has gone. */
export function realPath(file: string): string {
  const real =
    realPaths.get(file) ??
    realFolder(path.join(realFolder(path.dirname(file)), path.basename(file)));
  realPaths.set(file, real);
  return real;
}

export function documentsOf(file: string): vscode.TextDocument[] {
  return vscode.workspace.textDocuments.filter(
    ({ uri }) => uri.scheme === 'file' && realPath(uri.fsPath) === realPath(file),
  );
}

/** The path under which the user has the file open, or else finds it in the workspace. */
export function editorPath(file: string): string {
  const place = placeOf(file) ?? placeOf(realPath(file));
  const own = place ? path.join(place.folder.path, place.relative) : file;
  const open = documentsOf(file).map(({ uri }) => uri.fsPath);
  return open.includes(own) ? own : (open[0] ?? own);
}

export const respelt = (location: Location) => ({ ...location, path: editorPath(location.path) });
