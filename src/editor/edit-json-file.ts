import { modify } from 'jsonc-parser';
import type { JSONPath } from 'jsonc-parser';
import * as vscode from 'vscode';
import { InputError } from '../data/input-error';

/** Sets one value and saves the file, which keeps its comments. An index of -1 adds to a list. */
export async function editJsonFile(file: string, at: JSONPath, value: unknown): Promise<void> {
  const document = await vscode.workspace.openTextDocument(file);
  const formattingOptions = { insertSpaces: true, tabSize: 2 };
  const edit = new vscode.WorkspaceEdit();
  for (const { offset, length, content } of modify(document.getText(), at, value, {
    formattingOptions,
  })) {
    const range = new vscode.Range(
      document.positionAt(offset),
      document.positionAt(offset + length),
    );
    edit.replace(document.uri, range, content);
  }
  if (!(await vscode.workspace.applyEdit(edit)) || !(await document.save()))
    throw new InputError(`${file} could not be changed.`);
}
