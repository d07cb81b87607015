// Completes the names of the loaded libraries' operators and attributes in a cases file.
import * as vscode from 'vscode';
import { inertLine } from '../inert-text';
import type { LibraryStore } from '../libraries/library-store';
import { casesDocuments } from './case-files';
import { operatorsOf } from './case-library';
import type { Suggestion } from './suggestions';

function itemOf({ kind, name, detail, value }: Suggestion, range: vscode.Range) {
  const { Method, Property } = vscode.CompletionItemKind;
  const label = { label: inertLine(name), description: inertLine(detail) };
  const quoted = JSON.stringify(name);
  const text = new vscode.SnippetString().appendText(quoted);
  if (value !== undefined) text.appendText(': ').appendPlaceholder(value);
  return Object.assign(new vscode.CompletionItem(label, kind === 'operator' ? Method : Property), {
    range,
    filterText: quoted,
    insertText: text,
  });
}

export function registerCompletion(store: LibraryStore): vscode.Disposable {
  const provider: vscode.CompletionItemProvider = {
    async provideCompletionItems(document, position) {
      const { suggestionsAt } = await import('./suggestions');
      const operators = store.entries().flatMap(operatorsOf);
      const cursor = document.offsetAt(position);
      const { items, offset, length } = suggestionsAt(document.getText(), cursor, operators);
      const range = new vscode.Range(
        document.positionAt(offset),
        document.positionAt(offset + length),
      );
      return items.map((item) => itemOf(item, range));
    },
  };
  return vscode.languages.registerCompletionItemProvider(casesDocuments, provider, '"');
}
