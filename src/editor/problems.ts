// The Problems panel. A fault that both the source rules and a run report is listed once.
import * as vscode from 'vscode';
import type { Finding } from '../data/finding';
import { diagnosticOf } from './diagnostics';

type Runner = 'libraries' | 'models' | 'trace' | 'cases';

export interface Problems {
  /** Replaces what the source rules say of one file. */
  fromSource(file: string, diagnostics: vscode.Diagnostic[] | undefined): void;
  /** Replaces all that one feature learnt from libraries, models or a run. */
  fromRun(runner: Runner, findings: Finding[]): void;
  dispose(): void;
}

const identityOf = ({ key, location }: Finding) => JSON.stringify([key, location.line]);

export function createProblems(): Problems {
  const collection = vscode.languages.createDiagnosticCollection('opvet');
  const source = new Map<string, vscode.Diagnostic[]>();
  const runs: Record<Runner, Finding[]> = { libraries: [], models: [], trace: [], cases: [] };

  function publish(file: string): void {
    const isHere = ({ location }: Finding) => location.path === file;
    const { cases, ...others } = runs;
    const byCase = cases.filter(isHere);
    // Check Lifecycle runs the cases too.
    const told = new Set(byCase.map(identityOf));
    const rest = Object.values(others)
      .flat()
      .filter((each) => isHere(each) && !told.has(identityOf(each)));
    const seen = [...byCase, ...rest].map(diagnosticOf);
    // The run's account is kept, as it tells what did happen.
    const read = (source.get(file) ?? []).filter((each) => !seen.some((run) => covers(run, each)));
    const all = [...seen, ...read];
    collection.set(vscode.Uri.file(file), all.length > 0 ? all : undefined);
  }

  return {
    fromSource(file, diagnostics) {
      if (diagnostics) source.set(file, diagnostics);
      else source.delete(file);
      publish(file);
    },
    fromRun(runner, findings) {
      // A finding is replaced, never changed, so only the files that gain or lose one are redrawn.
      const [before, after] = [new Set(runs[runner]), new Set(findings)];
      const changed = [...before, ...after].filter((each) => before.has(each) !== after.has(each));
      runs[runner] = findings;
      new Set(changed.map(({ location }) => location.path)).forEach(publish);
    },
    dispose: () => collection.dispose(),
  };
}

function covers(one: vscode.Diagnostic, other: vscode.Diagnostic): boolean {
  const ruleOf = ({ code }: vscode.Diagnostic) => (typeof code === 'object' ? code.value : code);
  const isAsGrave = one.severity <= other.severity;
  return (
    isAsGrave && ruleOf(one) === ruleOf(other) && one.range.start.line === other.range.start.line
  );
}
