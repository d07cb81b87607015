// The actions above each case in its file.
import * as vscode from 'vscode';
import type { Case } from '../../data/case';
import { rangeOf } from '../diagnostics';
import { isTrusted } from '../trust';
import { casesDocuments } from './case-files';
import type { CaseFiles } from './case-files';
import { refOf } from './case-ref';
import type { CaseResults } from './case-results';

export function registerLenses(files: CaseFiles, results: CaseResults): vscode.Disposable {
  const changes = new vscode.EventEmitter<void>();

  function lensesOf(given: Case): vscode.CodeLens[] {
    const ref = refOf(given);
    const range = rangeOf(given.location ?? { path: ref.file });
    const lens = (title: string, command: string) =>
      new vscode.CodeLens(range, { title, command, arguments: [ref] });
    const status = results.of(ref)?.result.status.replace('-', ' ');
    return [
      lens('Run', 'opvet.runCase'),
      lens('Debug', 'opvet.debugCase'),
      ...(status ? [lens(`Show Result (${status})`, 'opvet.showResult')] : []),
    ];
  }

  return vscode.Disposable.from(
    changes,
    results.onDidChange(() => changes.fire()),
    vscode.workspace.onDidGrantWorkspaceTrust(() => changes.fire()),
    vscode.languages.registerCodeLensProvider(casesDocuments, {
      onDidChangeCodeLenses: changes.event,
      provideCodeLenses: async ({ uri }) =>
        isTrusted() ? (await files.read(uri.fsPath))?.cases.flatMap(lensesOf) : [],
    }),
  );
}
