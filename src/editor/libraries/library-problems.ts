// Findings about libraries in Problems. Each result replaces the last, so a rebuild clears them.
import * as vscode from 'vscode';
import { diagnosticOf } from '../diagnostics';
import type { Shelf } from './shelf';

export function registerLibraryProblems(shelf: Shelf): vscode.Disposable {
  const collection = vscode.languages.createDiagnosticCollection('opvet libraries');
  const subscription = shelf.onDidChange(() => {
    // A library that nobody asked for keeps its findings to its own row.
    const followed = shelf.entries().filter((entry) => entry.followed);
    const findings = followed.flatMap((entry) => entry.inspection?.findings ?? []);
    collection.clear();
    collection.set(
      findings.map((each) => [vscode.Uri.file(each.location.path), [diagnosticOf(each)]] as const),
    );
  });
  return vscode.Disposable.from(collection, subscription);
}
