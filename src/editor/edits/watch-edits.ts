// Follows the source files that runs have named, in the editor and on disk.
import { readFileSync, unwatchFile, watchFile } from 'node:fs';
import * as vscode from 'vscode';
import { decodeSource, fileKind } from '../../engine';
import { debounce } from '../debounce';
import { documentsOf, realPath } from '../spellings';
import { createRunPlaces } from './run-places';
import type { RunPlaces, SourceTexts } from './run-places';

export interface Edits extends RunPlaces, Pick<SourceTexts, 'current'> {
  /** A file that a run named has changed. */
  onDidChange: vscode.Event<void>;
}

/** As for the source rules, so that a fault which both report moves once. */
const typingPauseMilliseconds = 150;
/** These files may be outside the workspace, or in a folder that its watcher leaves out. */
const polling = { interval: 1000, persistent: false };

function read(file: string): string | undefined {
  try {
    // Debug information may name any path, and reading a pipe would wait for good.
    return fileKind(file) === 'file' ? decodeSource(readFileSync(file)) : undefined;
  } catch {
    return undefined;
  }
}

export function watchEdits(context: vscode.ExtensionContext): Edits {
  const saved = new Map<string, string | undefined>();
  const changes = new vscode.EventEmitter<void>();
  const soon = debounce(typingPauseMilliseconds, () => changes.fire());

  function onDisk(file: string): string | undefined {
    if (!saved.has(file)) {
      const reread = () => void onDisk(file);
      watchFile(file, polling, reread);
      context.subscriptions.push({ dispose: () => unwatchFile(file, reread) });
    }
    const text = read(file);
    if (saved.has(file) && saved.get(file) !== text) soon.schedule();
    saved.set(file, text);
    return text;
  }

  function current(file: string): string | undefined {
    const text = saved.has(file) ? saved.get(file) : onDisk(file);
    return (
      documentsOf(file)
        .find(({ isDirty }) => isDirty)
        ?.getText() ?? text
    );
  }

  function onDocument({ uri, isDirty, isClosed }: vscode.TextDocument): void {
    if (uri.scheme !== 'file') return;
    for (const file of saved.keys()) {
      if (realPath(file) !== realPath(uri.fsPath)) continue;
      if (isClosed || !isDirty) onDisk(file);
      soon.schedule();
    }
  }

  context.subscriptions.push(
    changes,
    soon,
    vscode.workspace.onDidChangeTextDocument(({ document }) => onDocument(document)),
    vscode.workspace.onDidSaveTextDocument(onDocument),
    vscode.workspace.onDidCloseTextDocument(onDocument),
  );
  return { ...createRunPlaces({ onDisk, current }), current, onDidChange: changes.event };
}
