// The workspace's cases files: follows them on disk and as they are typed, and shows their mistakes.
import * as vscode from 'vscode';
import { casesFileEnding } from '../../data/case';
import type { Case, CasesFile } from '../../data/case';
import { InputError, messageOf } from '../../data/input-error';
import { casesFiles, fileKind, isInside } from '../../engine';
import { debounce } from '../debounce';
import { mistakeDiagnostic } from '../diagnostics';
import { shortPath, workspaceFolders } from '../folders';
import type { Log } from '../log';
import { notify, showProblems } from '../notify';
import { exclusionsOf } from '../settings';
import type { Settings } from '../settings';
import type { CaseRef } from './case-ref';

const casesGlob = `**/*${casesFileEnding}`;
export const casesDocuments = { scheme: 'file', pattern: casesGlob };

const isCasesFile = ({ scheme, fsPath }: vscode.Uri) =>
  scheme === 'file' && fsPath.endsWith(casesFileEnding);
const openDocuments = () => vscode.workspace.textDocuments.filter(({ uri }) => isCasesFile(uri));

export type CaseFiles = ReturnType<typeof watchCaseFiles>;

export function watchCaseFiles(settings: Settings, log: Log) {
  const known = new Map<string, CasesFile>();
  const changes = new vscode.EventEmitter<string>();
  const diagnostics = vscode.languages.createDiagnosticCollection('opvet.cases');
  const touched = new Set<string>();
  /** Those that a search finds. One that is only open, such as an excluded one, is known meanwhile. */
  let ofProject = new Set<string>();

  function record(file: string, latest: CasesFile | undefined): void {
    if (JSON.stringify(latest) === JSON.stringify(known.get(file))) return;
    if (latest) known.set(file, latest);
    else known.delete(file);
    diagnostics.set(vscode.Uri.file(file), latest?.mistakes.map(mistakeDiagnostic));
    changes.fire(file);
  }

  /** As the file is now, saved or not. */
  async function read(file: string): Promise<CasesFile | undefined> {
    const { readCasesFile } = await casesFiles();
    const document = openDocuments().find(({ uri }) => uri.fsPath === file);
    const unsaved = document?.isDirty ? document.getText() : undefined;
    const isWanted = (document ?? ofProject.has(file)) && (unsaved ?? fileKind(file));
    try {
      record(file, isWanted ? readCasesFile(file, unsaved) : undefined);
    } catch (error) {
      if (!(error instanceof InputError)) throw error;
      const mistake = { message: messageOf(error), location: { path: file } };
      record(file, { path: file, cases: [], mistakes: [mistake] });
    }
    return known.get(file);
  }

  /** Finds and reads the project's files afresh. */
  async function search(): Promise<CasesFile[]> {
    const { findCasesFiles } = await casesFiles();
    const found = await Promise.all(
      workspaceFolders().map((folder) => findCasesFiles(folder.path, exclusionsOf(settings))),
    );
    ofProject = new Set(found.flat());
    const open = openDocuments().map(({ uri }) => uri.fsPath);
    await Promise.all([...new Set([...known.keys(), ...ofProject, ...open])].map(read));
    return [...ofProject].flatMap((file) => known.get(file) ?? []);
  }

  // Most workspaces have no case, and the editor's own search says so without holding up extensions.
  async function searchIfAny(): Promise<void> {
    const hasAny = known.size > 0 || (await vscode.workspace.findFiles(casesGlob, null, 1)).length;
    if (hasAny) await search();
  }

  const searchSoon = debounce(300, () => void searchIfAny().catch(log.error));
  const readSoon = debounce(200, () => {
    for (const file of touched) read(file).catch(log.error);
    touched.clear();
  });
  function touch(uri: vscode.Uri): void {
    if (!isCasesFile(uri)) return;
    touched.add(uri.fsPath);
    readSoon.schedule();
  }

  const watcher = vscode.workspace.createFileSystemWatcher(casesGlob);
  // When a folder goes or moves, the event names the folder and not the files in it.
  const anything = vscode.workspace.createFileSystemWatcher('**', true, true, false);
  const parts = vscode.Disposable.from(
    ...[changes, diagnostics, searchSoon, readSoon, watcher, anything],
    watcher.onDidCreate(searchSoon.schedule),
    watcher.onDidChange(touch),
    anything.onDidDelete(({ fsPath }) => {
      if ([...known.keys()].some((file) => file === fsPath || isInside(fsPath, file)))
        searchSoon.schedule();
    }),
    vscode.workspace.onDidOpenTextDocument(({ uri }) => touch(uri)),
    vscode.workspace.onDidCloseTextDocument(({ uri }) => touch(uri)),
    vscode.workspace.onDidChangeTextDocument(({ document }) => touch(document.uri)),
    settings.onChange(searchSoon.schedule, 'exclude'),
  );
  for (const { uri } of openDocuments()) touch(uri);
  searchSoon.schedule();

  return {
    all: () => [...known.values()],
    /** As it was last read. */
    get: (file: string) => known.get(file),
    read,
    search,
    /** For a check, which must not pass over a case in silence. */
    async projectCases(): Promise<Case[]> {
      const found = await search();
      const broken = found.find(({ mistakes }) => mistakes.length > 0);
      const message = 'has a mistake, so some of its cases may not be run.';
      if (broken) notify('warning', `${shortPath(broken.path)} ${message}`, showProblems);
      return found.flatMap(({ cases }) => cases);
    },
    async caseAt({ file, name }: CaseRef): Promise<Case> {
      const { cases = [], mistakes = [] } = (await read(file)) ?? {};
      const found = cases.find((each) => each.name === name);
      if (found) return found;
      const cause = mistakes[0] ? ` that can be run. ${mistakes[0].message}` : '.';
      throw new InputError(`${shortPath(file)} has no case "${name}"${cause}`);
    },
    onDidChange: changes.event,
    dispose: () => void parts.dispose(),
  };
}
