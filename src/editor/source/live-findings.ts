// Source findings in Problems as you type, and as files change on disk.
import * as vscode from 'vscode';
import {
  encodingNamed,
  skipsOf,
  sourceFiles,
  sourceGlob,
  startLinter,
  userCacheFolder,
} from '../../engine';
import type { FileResult, Folder, LintSettings } from '../../engine';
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

/** VS Code knows no language for some of the extensions. */
export const sourceDocuments: vscode.DocumentFilter[] = [
  ...['c', 'cpp', 'cuda-cpp', 'objective-cpp'].map((language) => ({ language, scheme: 'file' })),
  { pattern: sourceGlob, scheme: 'file' },
];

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
    cacheFolder: userCacheFolder(),
    encodings: Object.fromEntries(
      workspaceFolders().map((each) => [
        each.path,
        settings.of(each).encoding ?? filesEncoding(each),
      ]),
    ),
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
    settings.onChange(restart.schedule, 'encoding'),
    vscode.workspace.onDidChangeConfiguration((change) => {
      if (change.affectsConfiguration('files.encoding')) restart.schedule();
    }),
    policy.onChange(project.redraw),
  );
  return project;
}

/** The encoding in which the editor would open the folder's C++ files. */
function filesEncoding({ path }: Folder): string | undefined {
  const scope = { uri: vscode.Uri.file(path), languageId: 'cpp' };
  return encodingNamed(vscode.workspace.getConfiguration('files', scope).get('encoding', ''));
}

function problemsOf(result: FileResult): vscode.Diagnostic[] {
  // Silence would pass for a clean file.
  const notices = skipsOf(result).map(({ line = 1, reason }) => {
    const notice = new vscode.Diagnostic(
      new vscode.Range(line - 1, 0, line - 1, 0),
      `Not checked: ${plainLine(reason)}`,
      vscode.DiagnosticSeverity.Information,
    );
    notice.source = 'opvet';
    return notice;
  });
  return [...result.findings.map(diagnosticOf), ...notices];
}
