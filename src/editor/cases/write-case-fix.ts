// The quick fix of a hint about made-up inputs: write a case, with inputs that the user can correct.
import * as vscode from 'vscode';
import type { Finding } from '../../data/finding';
import { diagnosticOf, rangeOf } from '../diagnostics';
import { inertLine } from '../inert-text';
import type { LibraryStore } from '../libraries/library-store';
import type { Problems } from '../problems';

const { QuickFix } = vscode.CodeActionKind;

const faultOf = ({ key, location }: Finding) => JSON.stringify([key, location]);

/** What is shown of the runs that had no case. */
function guessedFindings(store: LibraryStore): Finding[] {
  return store.entries().flatMap(({ checks, inspection }) => {
    const runs = checks?.checked?.runs.filter(({ inputsFrom }) => inputsFrom !== 'user') ?? [];
    const faults = new Set(runs.flatMap(({ findings }) => findings.map(faultOf)));
    return inspection?.findings.filter((finding) => faults.has(faultOf(finding))) ?? [];
  });
}

export function registerWriteCaseFix(store: LibraryStore, problems: Problems): vscode.Disposable {
  const provider: vscode.CodeActionProvider = {
    provideCodeActions({ uri }, range, { diagnostics }) {
      if (!diagnostics.some(({ source }) => source === 'opvet')) return [];
      const here = guessedFindings(store)
        .map((each) => problems.asListed(each))
        .filter(
          ({ location }) =>
            location.path === uri.fsPath && rangeOf(location).start.line === range.start.line,
        );
      return [...new Set(here.flatMap(({ operator }) => operator ?? []))].map((operator) => {
        const title = inertLine(`Write a case for ${operator}`);
        return Object.assign(new vscode.CodeAction(title, QuickFix), {
          command: { title, command: 'opvet.runOperator', arguments: [operator] },
          diagnostics: here.filter((each) => each.operator === operator).map(diagnosticOf),
        });
      });
    },
  };
  return vscode.languages.registerCodeActionsProvider({ scheme: 'file' }, provider, {
    providedCodeActionKinds: [QuickFix],
  });
}
