// Scan Workspace: the source rules over every file, not only the open ones.
import * as vscode from 'vscode';
import { InputError } from '../../data/input-error';
import { skipLine } from '../../data/report';
import { skipsOf } from '../../engine';
import type { FileResult } from '../../engine';
import { countOf } from '../../report/outline';
import { shortPath, workspaceFolders } from '../folders';
import type { Log } from '../log';
import { notify, showLog, showProblems } from '../notify';
import { registerCommand, signalOf } from '../register-command';
import type { Project } from './project';

const scannedKey = 'scanned';

export function registerScanWorkspace(
  project: Project,
  state: vscode.Memento,
  log: Log,
): vscode.Disposable {
  // A new window, or a change of settings, repeats an earlier scan 'quietly', with progress in the status bar only.
  const command = registerCommand('opvet.scanWorkspace', log, async (manner) => {
    const quiet = manner === 'quietly';
    if (!quiet && workspaceFolders().length === 0)
      throw new InputError('There is nothing to scan. Open a folder first.');

    const results = await scan(project, quiet);
    if (!results) return;
    await state.update(scannedKey, true);
    const summary = summarize(results);
    const skipped = results.flatMap(skipsOf);
    log.info(
      summary,
      skipped.map((each) => skipLine({ ...each, path: shortPath(each.path) })).join('\n'),
    );
    if (quiet) return;

    const found = results.some(({ findings }) => findings.length > 0);
    const actions = [...(found ? [showProblems] : []), ...(skipped.length > 0 ? [showLog] : [])];
    notify(results.length === 0 ? 'warning' : 'info', summary, ...actions);
  });
  if (state.get(scannedKey)) void vscode.commands.executeCommand('opvet.scanWorkspace', 'quietly');
  return command;
}

function scan(project: Project, quiet: boolean): Thenable<FileResult[] | undefined> {
  const { Window, Notification } = vscode.ProgressLocation;
  const options = {
    location: quiet ? Window : Notification,
    title: 'Scanning the workspace',
    cancellable: true,
  };
  return vscode.window.withProgress(options, (progress, token) => {
    let shown = 0;
    function onProgress(done: number, total: number): void {
      const percent = Math.floor((100 * done) / total);
      if (!(percent > shown)) return;
      progress.report({ increment: percent - shown, message: `${done} of ${total} files` });
      shown = percent;
    }
    return project.scan({ signal: signalOf(token), onProgress });
  });
}

function summarize(results: FileResult[]): string {
  if (results.length === 0) return 'Opvet found no C, C++ or CUDA files to scan.';
  const findings = results.reduce((sum, result) => sum + result.findings.length, 0);
  const skipped = results.filter((result) => result.skipped).length;
  const summary = `Opvet scanned ${countOf(results.length - skipped, 'file')}: ${countOf(findings, 'finding')}.`;
  const parts = results.flatMap((result) => result.skippedLines ?? []).length;
  const unchecked = [
    ...(parts > 0 ? [`${countOf(parts, 'part')} of them`] : []),
    ...(skipped > 0 ? [countOf(skipped, 'other')] : []),
  ];
  return unchecked.length > 0
    ? `${summary} It could not check ${unchecked.join(' and ')}.`
    : summary;
}
