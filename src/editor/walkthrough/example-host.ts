// The example's host program: opens it on a finding, offers the fix, and puts the bugs back.
import { readFile } from 'node:fs/promises';
import path from 'node:path';
import { setTimeout as delay } from 'node:timers/promises';
import * as vscode from 'vscode';
import { InputError } from '../../data/input-error';
import { copyExample, exampleFiles } from '../../engine';
import { rangeOf } from '../diagnostics';
import type { Log } from '../log';
import { notify } from '../notify';
import { registerCommand } from '../register-command';
import type { Project } from '../source/project';
import { completeStep } from './example';
import type { Example } from './example';

const restoreCommand = 'opvet.restoreExampleHost';

/**
 * VS Code looks for light bulbs 250 ms after the cursor or a finding moves. Within 500 ms more it
 * cancels a Quick Fix that still waits for its answer, and says that there are no code actions.
 */
const lightBulbMilliseconds = 800;

export function registerExampleHost(example: Example, project: Project, log: Log) {
  const uri = vscode.Uri.file(path.join(example.folder, exampleFiles.host));
  const isHost = (other: vscode.Uri) => other.toString() === uri.toString();
  const original = () => readFile(path.join(example.shipped, exampleFiles.host), 'utf8');

  async function open(): Promise<vscode.TextEditor> {
    await copyExample(example.shipped, example.folder);
    // Beside the walkthrough, which stays in sight.
    const shown = vscode.window.visibleTextEditors.find(({ document }) => isHost(document.uri));
    const viewColumn = shown?.viewColumn ?? vscode.ViewColumn.Beside;
    return vscode.window.showTextDocument(uri, { viewColumn, preview: false });
  }

  async function firstFinding() {
    await project.flush();
    return project.findingsOf(uri.fsPath)[0];
  }

  /** Puts the cursor on the first finding and tells whether there is one. */
  async function goToFinding(): Promise<boolean> {
    const editor = await open();
    const finding = await firstFinding();
    if (!finding) {
      await explainSilence(editor.document);
      return false;
    }
    const { start } = rangeOf(finding.location);
    const options = { selection: new vscode.Range(start, start), viewColumn: editor.viewColumn };
    await vscode.window.showTextDocument(editor.document, { ...options, preview: false });
    completeStep('warned');
    return true;
  }

  async function explainSilence(document: vscode.TextDocument): Promise<void> {
    if (document.getText() === (await original()))
      throw new InputError('host.c shows no findings. See whether opvet.rules turns them off.');
    const action = { title: 'Put the Bugs Back', command: restoreCommand };
    notify('info', 'Your edits have left host.c with no findings.', action);
  }

  /** An edit like any other: unsaved, and undone by Undo. */
  async function restore(): Promise<void> {
    const [editor, text] = await Promise.all([open(), original()]);
    const whole = new vscode.Range(0, 0, editor.document.lineCount, 0);
    await editor.edit((edit) => edit.replace(whole, text));
    await showFindings();
  }

  // Closing the file also clears its findings, so only an edit counts as a fix.
  async function onEdit({ document, contentChanges }: vscode.TextDocumentChangeEvent) {
    if (!isHost(document.uri) || contentChanges.length === 0) return;
    if (!(await firstFinding()) && !document.isClosed) completeStep('fixed');
  }

  async function showFindings(): Promise<void> {
    await vscode.commands.executeCommand('workbench.panel.markers.view.focus');
    await goToFinding();
  }

  async function showFix(): Promise<void> {
    if (!(await goToFinding())) return;
    await delay(lightBulbMilliseconds);
    const active = vscode.window.activeTextEditor?.document.uri;
    if (active && isHost(active)) await vscode.commands.executeCommand('editor.action.quickFix');
  }

  return vscode.Disposable.from(
    registerCommand('opvet.openExampleHost', log, showFindings),
    registerCommand('opvet.fixExampleHost', log, showFix),
    registerCommand(restoreCommand, log, restore),
    vscode.workspace.onDidChangeTextDocument((change) => onEdit(change).catch(log.error)),
  );
}
