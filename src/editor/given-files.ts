// The files that a command is meant for: those that it was run on, or that the user browses to.
import path from 'node:path';
import * as vscode from 'vscode';
import { resolvePath, stampOf } from '../engine';
import { shortPath, workspaceFolders } from './folders';
import { inertLine } from './inert-text';
import type { Node } from './libraries/nodes';

export type FileItem = vscode.QuickPickItem & { path?: string };

export const browse: FileItem = { label: '$(folder-opened) Browse…', alwaysShow: true };

export function fileItems(files: string[]): FileItem[] {
  return files.toSorted().map((file) => ({
    path: file,
    label: inertLine(path.basename(file)),
    description: inertLine(path.dirname(shortPath(file))).replace(/^\.$/, ''),
  }));
}

/** The file that a menu or another extension passed to a command. */
export function givenPath(given: unknown): string | undefined {
  if (typeof given === 'string') return given;
  if (given instanceof vscode.Uri) return given.fsPath;
  return (given as Partial<Node> | null | undefined)?.file;
}

/** The explorer passes the file that was clicked, and then all that are selected. */
export function givenPaths(clicked: unknown, selected: unknown): string[] {
  return (Array.isArray(selected) ? selected : [clicked]).flatMap((each) => givenPath(each) ?? []);
}

/** The picked file, or for `browse` those that the user then chooses. */
export async function pickedPaths(
  picked: FileItem | undefined,
  dialog: { title: string; openLabel: string },
): Promise<string[]> {
  if (picked !== browse) return picked?.path ? [picked.path] : [];
  // No filter by extension: it would hide libfoo.so.1.
  const chosen = await vscode.window.showOpenDialog({
    ...dialog,
    canSelectMany: true,
    defaultUri: vscode.workspace.workspaceFolders?.[0]?.uri,
  });
  return (chosen ?? []).map((uri) => uri.fsPath);
}

/** A relative path is from the first workspace folder that has such a file. */
export async function locate(file: string): Promise<string> {
  // A file's own name may look like a variable.
  if (path.isAbsolute(file) && (await stampOf(file))) return path.resolve(file);
  const folders = workspaceFolders();
  for (const folder of folders) {
    const candidate = resolvePath(file, { folder, folders });
    if (await stampOf(candidate)) return candidate;
  }
  return resolvePath(file, { folder: folders[0], folders });
}
