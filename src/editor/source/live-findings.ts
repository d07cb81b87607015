// Source findings in Problems as you type, and as files change on disk.
import * as vscode from 'vscode';
import { sourceFiles, startLinter } from '../../engine';
import type { FileResult, LintSettings } from '../../engine';
import { plainLine } from '../../report/plain';
import { debounce } from '../debounce';
import { diagnosticOf } from '../diagnostics';
import { placeOf, workspaceFolders } from '../folders';
import type { Log } from '../log';
import type { EditorPolicy } from '../policy';
import type { Problems } from '../problems';
import { exclusionsOf } from '../settings';
import type { Settings } from '../settings';
import { watchSourceFiles } from './disk-changes';
import { createProject } from './project';
import type { Project } from './project';

export const sourceDocuments = ['c', 'cpp', 'cuda-cpp'].map((language) => ({
  language,
  scheme: 'file',
}));

export function startLiveFindings(
  context: vscode.ExtensionContext,
  problems: Problems,
  settings: Settings,
  policy: EditorPolicy,
  log: Log,
): Project {
  const open = new Map<string, vscode.TextDocument>();

  const lintSettings = (): LintSettings => ({
    folders: workspaceFolders().map((folder) => folder.path),
    exclude: exclusionsOf(settings),
  });

  async function list(): Promise<string[]> {
    const { folders, exclude } = lintSettings();
    const { listSourceFiles } = await sourceFiles();
    return (await Promise.all(folders.map((folder) => listSourceFiles(folder, exclude)))).flat();
  }

  const project = createProject({
    startLinter() {
      disk.begin();
      return startLinter(lintSettings());
    },
    openText: (file) => open.get(file)?.getText(),
    inWorkspace: (file) => placeOf(file) !== undefined,
    applyPolicy: policy.applyToSource,
    publish: (file, result) => problems.fromSource(file, result && problemsOf(result)),
    onError: log.error,
  });

  function onOpenOrEdit(document: vscode.TextDocument): void {
    if (!vscode.languages.match(sourceDocuments, document)) return;
    open.set(document.uri.fsPath, document);
    project.touch(document.uri.fsPath);
  }

  function onClose(document: vscode.TextDocument): void {
    if (open.get(document.uri.fsPath) !== document) return;
    open.delete(document.uri.fsPath);
    project.touch(document.uri.fsPath);
  }

  const restart = debounce(100, () => {
    project.restart([...open.keys()]);
    if (project.isScanned()) void vscode.commands.executeCommand('opvet.scanWorkspace', 'quietly');
  });

  const disk = watchSourceFiles({ list, touch: project.touch, restart: restart.schedule }, log);

  vscode.workspace.textDocuments.forEach(onOpenOrEdit);
  context.subscriptions.push(
    project,
    restart,
    disk,
    vscode.workspace.onDidOpenTextDocument(onOpenOrEdit),
    vscode.workspace.onDidChangeTextDocument(({ document, contentChanges }) => {
      if (contentChanges.length > 0) onOpenOrEdit(document);
    }),
    vscode.workspace.onDidCloseTextDocument(onClose),
    settings.onChange(restart.schedule, 'exclude'),
    policy.onChange(project.redraw),
  );
  return project;
}

function problemsOf({ findings, skipped }: FileResult): vscode.Diagnostic[] {
  if (!skipped) return findings.map(diagnosticOf);
  // Silence would pass for a clean file.
  const notice = new vscode.Diagnostic(
    new vscode.Range(0, 0, 0, 0),
    `Not checked: ${plainLine(skipped)}`,
    vscode.DiagnosticSeverity.Information,
  );
  notice.source = 'opvet';
  return [...findings.map(diagnosticOf), notice];
}
