import { modify } from 'jsonc-parser';
import type { Edit, JSONPath } from 'jsonc-parser';
import * as vscode from 'vscode';
import { InputError } from '../data/input-error';

/** `edits` are for the document's present text. */
export async function editAndSave(document: vscode.TextDocument, edits: Edit[]): Promise<void> {
  const edit = new vscode.WorkspaceEdit();
  for (const { offset, length, content } of edits) {
    const range = new vscode.Range(
      document.positionAt(offset),
      document.positionAt(offset + length),
    );
    edit.replace(document.uri, range, content);
  }
  // `save` also gives false when there is nothing to save.
  const isDone =
    (await vscode.workspace.applyEdit(edit)) && ((await document.save()) || !document.isDirty);
  if (!isDone) throw new InputError(`${document.uri.fsPath} could not be changed.`);
}

/** Sets one value and saves the file, which keeps its comments. An index of -1 adds to a list. */
export async function editJsonFile(file: string, at: JSONPath, value: unknown): Promise<void> {
  const document = await vscode.workspace.openTextDocument(file);
  const formattingOptions = { insertSpaces: true, tabSize: 2 };
  await editAndSave(document, modify(document.getText(), at, value, { formattingOptions }));
}
