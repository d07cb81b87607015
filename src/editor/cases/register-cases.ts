// Cases in the editor: one line for each part.
import * as vscode from 'vscode';
import type { Inspector } from '../../engine';
import type { LibraryStore } from '../libraries/library-store';
import type { Log } from '../log';
import type { EditorPolicy } from '../policy';
import type { Problems } from '../problems';
import { registerCaseCommands } from './case-commands';
import type { CaseFiles } from './case-files';
import { createCaseResults } from './case-results';
import { createCaseRunner } from './case-runner';
import { createCaseTests } from './case-tests';
import { registerCompletion } from './completion';
import { createDebugger } from './debug-case';
import { registerLenses } from './lenses';
import { createResultPanel } from './result-panel';
import { registerRunOperator } from './run-operator';
import { registerWriteCaseFix } from './write-case-fix';

export interface CaseParts {
  files: CaseFiles;
  store: LibraryStore;
  inspector: Inspector;
  problems: Problems;
  policy: EditorPolicy;
  log: Log;
}

export function registerCases(context: vscode.ExtensionContext, parts: CaseParts) {
  const { files, store, inspector, problems, policy, log } = parts;
  const results = createCaseResults();
  const runner = createCaseRunner(store, inspector, files, results);
  const tests = createCaseTests({ files, store, runner, log });
  const panel = createResultPanel({ ...parts, results, extensionUri: context.extensionUri });
  const debug = createDebugger(context, store, files, runner);
  const showProblems = () => problems.fromRun('cases', policy.apply(results.findings()));

  return vscode.Disposable.from(
    tests,
    panel,
    files.onDidChange((file) => results.followFile(file, files.get(file))),
    store.onDidChange(() => results.followBuilds((library) => store.buildOf(library)?.stamp)),
    results.onDidChange(showProblems),
    policy.onChange(showProblems),
    registerCaseCommands({ files, results, tests, panel, debug, log }),
    registerRunOperator(store, files, log),
    registerLenses(files, results),
    registerCompletion(store),
    registerWriteCaseFix(store, problems),
  );
}
