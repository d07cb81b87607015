// The Problems panel. A fault that both the source rules and a run report is listed once, and so is
// a file that has two paths. A run's findings go where their lines go.
import { isDeepStrictEqual } from 'node:util';
import * as vscode from 'vscode';
import type { Finding } from '../data/finding';
import { diagnosticOf } from './diagnostics';
import type { RunFinding } from './edits/run-places';
import type { Edits } from './edits/watch-edits';
import { editorPath, realPath, respelt } from './spellings';

type Runner = 'libraries' | 'models' | 'trace' | 'cases';

export interface Problems {
  /** Replaces what the source rules say of one file. */
  fromSource(file: string, diagnostics: vscode.Diagnostic[] | undefined): void;
  /** Replaces all that one feature learnt from libraries, models or a run. */
  fromRun(runner: Runner, findings: RunFinding[]): void;
  /** A run's finding as it is listed: on its present lines, and with the editor's paths. */
  asListed(finding: RunFinding): RunFinding;
  /** What runs have found in a file, as it is listed. */
  runFindingsIn(file: string): RunFinding[];
  dispose(): void;
}

const identityOf = ({ key, location }: Finding) => JSON.stringify([key, location.line]);

export function createProblems(edits: Edits): Problems {
  const collection = vscode.languages.createDiagnosticCollection('opvet');
  const runs: Record<Runner, RunFinding[]> = { libraries: [], models: [], trace: [], cases: [] };
  // Both are by real path. The source rules may have read a file under each of its paths.
  const source = new Map<string, Map<string, vscode.Diagnostic[]>>();
  const listed = new Map<string, { path: string; fromRuns: RunFinding[] }>();

  function asListed(finding: RunFinding): RunFinding {
    const { location, related, ...rest } = edits.place(finding);
    const places = related.map((place) => ({ ...place, location: respelt(place.location) }));
    return { ...rest, location: respelt(location), related: places };
  }

  function runFindingsIn(file: string): RunFinding[] {
    const here = (findings: RunFinding[]) =>
      findings.filter(({ location }) => realPath(location.path) === realPath(file)).map(asListed);
    const { cases, ...others } = runs;
    const byCase = here(cases);
    // Check Lifecycle runs the cases too.
    const told = new Set(byCase.map(identityOf));
    const rest = here(Object.values(others).flat());
    return [...byCase, ...rest.filter((each) => !told.has(identityOf(each)))];
  }

  function publish(file: string): void {
    const real = realPath(file);
    const fromRuns = runFindingsIn(file);
    const readings = source.get(real);
    const path = editorPath([...(readings?.keys() ?? [])][0] ?? file);
    const all = merged(fromRuns, readings?.get(path) ?? [...(readings?.values() ?? [])][0] ?? []);

    const former = listed.get(real)?.path;
    if (former && former !== path) collection.delete(vscode.Uri.file(former));
    collection.set(vscode.Uri.file(path), all.length > 0 ? all : undefined);
    if (all.length > 0) listed.set(real, { path, fromRuns });
    else listed.delete(real);
  }

  function followEdits(): void {
    for (const { path, fromRuns } of [...listed.values()])
      if (fromRuns.length > 0 && !isDeepStrictEqual(fromRuns, runFindingsIn(path))) publish(path);
  }

  function followSpelling({ uri }: vscode.TextDocument): void {
    const path = uri.scheme === 'file' && listed.get(realPath(uri.fsPath))?.path;
    if (path && path !== editorPath(path)) publish(path);
  }

  const parts = vscode.Disposable.from(
    collection,
    edits.onDidChange(followEdits),
    vscode.workspace.onDidOpenTextDocument(followSpelling),
    vscode.workspace.onDidCloseTextDocument(followSpelling),
  );
  return {
    fromSource(file, diagnostics) {
      const readings = source.get(realPath(file)) ?? new Map<string, vscode.Diagnostic[]>();
      if (diagnostics) readings.set(file, diagnostics);
      else readings.delete(file);
      source.set(realPath(file), readings);
      publish(file);
    },
    fromRun(runner, findings) {
      // A finding is replaced, never changed, so only the files that gain or lose one are redrawn.
      const [before, after] = [new Set(runs[runner]), new Set(findings)];
      const changed = [...before, ...after].filter((each) => before.has(each) !== after.has(each));
      runs[runner] = findings;
      new Set(changed.map(({ location }) => location.path)).forEach(publish);
    },
    asListed,
    runFindingsIn,
    dispose: () => void parts.dispose(),
  };
}

/** The run's account is kept, as it tells what did happen, until it is out of date. */
function merged(fromRuns: RunFinding[], fromSource: vscode.Diagnostic[]): vscode.Diagnostic[] {
  const current = fromRuns.filter(({ outOfDate }) => !outOfDate).map(diagnosticOf);
  const old = fromRuns.filter(({ outOfDate }) => outOfDate).map(diagnosticOf);
  const uncovered = (these: vscode.Diagnostic[], others: vscode.Diagnostic[]) =>
    these.filter((each) => !others.some((other) => covers(other, each)));
  const present = [...current, ...uncovered(fromSource, current)];
  return [...present, ...uncovered(old, present)];
}

function covers(one: vscode.Diagnostic, other: vscode.Diagnostic): boolean {
  const ruleOf = ({ code }: vscode.Diagnostic) => (typeof code === 'object' ? code.value : code);
  const isAsGrave = one.severity <= other.severity;
  return (
    isAsGrave && ruleOf(one) === ruleOf(other) && one.range.start.line === other.range.start.line
  );
}
