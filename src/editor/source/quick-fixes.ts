// Quick fixes: a finding's own, and always "ignore with a reason".
import * as vscode from 'vscode';
import type { Finding, TextEdit } from '../../data/finding';
import { InputError } from '../../data/input-error';
import { ignoreEdit } from '../../engine';
import { diagnosticOf, rangeOf } from '../diagnostics';
import { inertLine } from '../inert-text';
import type { Log } from '../log';
import type { Problems } from '../problems';
import { registerCommand } from '../register-command';
import { sourceDocuments } from './live-findings';
import type { Project } from './project';

const { QuickFix } = vscode.CodeActionKind;
const ignoreCommand = 'opvet.ignoreFinding';

/** One comment silences both. */
const isLike = (one: Finding) => (other: Finding) =>
  one.rule === other.rule && one.location.line === other.location.line;

export function registerQuickFixes(
  project: Project,
  problems: Problems,
  log: Log,
): vscode.Disposable {
  const provider: vscode.CodeActionProvider = {
    async provideCodeActions(document, range, { diagnostics }) {
      if (!diagnostics.some(({ source }) => source === 'opvet')) return [];
      // Edits that were worked out for older text would land in the wrong place.
      await project.flush();
      const file = document.uri.fsPath;
      const read = project
        .findingsOf(file)
        .filter(({ location }) => rangeOf(location).intersection(range));
      // A run names a point, so its whole line counts.
      const seen = problems
        .runFindingsIn(file)
        .filter(
          ({ location: { line = 0 } }) => range.start.line < line && line <= range.end.line + 1,
        );
      const all = [...read, ...seen];
      return all
        .filter((each, index) => index < read.length || all.find(isLike(each)) === each)
        .flatMap((finding) => actionsFor(finding, document));
    },
  };
  return vscode.Disposable.from(
    vscode.languages.registerCodeActionsProvider(sourceDocuments, provider, {
      providedCodeActionKinds: [QuickFix],
    }),
    registerCommand(ignoreCommand, log, (finding, document) =>
      ignore(finding as Finding, document as vscode.TextDocument),
    ),
  );
}

function actionsFor(finding: Finding, document: vscode.TextDocument): vscode.CodeAction[] {
  const action = (title: string, parts: Partial<vscode.CodeAction>) =>
    Object.assign(new vscode.CodeAction(inertLine(title), QuickFix), parts, {
      diagnostics: [diagnosticOf(finding)],
    });
  const title = `Ignore ${finding.rule} here, with a reason…`;
  return [
    ...(finding.fixes ?? []).map((fix, index) =>
      action(fix.title, { edit: workspaceEditOf(fix.edits), isPreferred: index === 0 }),
    ),
    action(title, { command: { title, command: ignoreCommand, arguments: [finding, document] } }),
  ];
}

async function ignore(finding: Finding, document: vscode.TextDocument): Promise<void> {
  const { version } = document;
  const reason = await vscode.window.showInputBox({
    title: `Ignore ${finding.rule}`,
    prompt: 'Why is this safe? The reason goes into a comment beside the code.',
    validateInput: (text) => (text.trim() ? undefined : 'Give a reason.'),
  });
  if (!reason) return;
  if (document.version !== version)
    throw new InputError('The file changed meanwhile. Choose the quick fix again.');
  const edit = ignoreEdit(finding, document.getText(), reason);
  if (
    !(await vscode.workspace.applyEdit(workspaceEditOf([{ ...edit, path: document.uri.fsPath }])))
  )
    throw new InputError('The comment could not be added: the file cannot be edited.');
}

function workspaceEditOf(edits: TextEdit[]): vscode.WorkspaceEdit {
  const all = new vscode.WorkspaceEdit();
  for (const edit of edits) all.replace(vscode.Uri.file(edit.path), rangeOf(edit), edit.text);
  return all;
}
