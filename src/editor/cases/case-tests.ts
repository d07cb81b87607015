// Cases as tests. Every run goes through here, so the Testing view always has the latest results.
import * as vscode from 'vscode';
import type { Case } from '../../data/case';
import { messageOf } from '../../data/input-error';
import { plainLine } from '../../report/plain';
import { reportRun } from '../checks/test-report';
import type { LibraryStore } from '../libraries/library-store';
import { onRebuilt } from '../libraries/on-rebuilt';
import type { Log } from '../log';
import { reportErrors, signalOf } from '../register-command';
import { requireTrust } from '../trust';
import type { CaseFiles } from './case-files';
import { casesIn, itemOf, refOfItem, showFile } from './case-items';
import { hasOperator, libraryFor } from './case-library';
import { refOf } from './case-ref';
import type { CaseRef } from './case-ref';
import type { CaseRunner, RunOptions } from './case-runner';

export interface CaseTestParts {
  files: CaseFiles;
  store: LibraryStore;
  runner: CaseRunner;
  log: Log;
}

export type CaseTests = ReturnType<typeof createCaseTests>;

export function createCaseTests({ files, store, runner, log }: CaseTestParts) {
  // A controller puts the Testing icon in the activity bar, so it waits for a cases file.
  let controller: vscode.TestController | undefined;
  /** Tells continuous runs which cases are worth running again. */
  const outdated = new vscode.EventEmitter<{ cases: Case[]; library?: string }>();

  function createController(): vscode.TestController {
    const tests = vscode.tests.createTestController('opvet.cases', 'Opvet Cases');
    const { Run, Debug } = vscode.TestRunProfileKind;
    const profile = tests.createRunProfile('Run Cases', Run, (request, token) =>
      reportErrors(log, () => (request.continuous ? watch : runAsked)(tests, request, token)),
    );
    profile.supportsContinuousRun = true;
    tests.createRunProfile('Debug Case', Debug, async (request) => {
      const [first] = casesIn(tests, request);
      if (first) await vscode.commands.executeCommand('opvet.debugCase', refOfItem(first));
    });
    tests.refreshHandler = () => reportErrors(log, files.search);
    return tests;
  }

  /** Gives why a case could not be tried, if one could not. */
  async function run(
    tests: vscode.TestController,
    request: vscode.TestRunRequest,
    options: RunOptions,
  ) {
    requireTrust('Testing an operator');
    const asked = new Set(casesIn(tests, request).map((item) => item.parent?.id ?? ''));
    const latest = await Promise.all([...asked].map(files.read));
    const items = new Set(casesIn(tests, request));
    const pending = new Map<Case, vscode.TestItem>();
    for (const given of latest.flatMap((file) => file?.cases ?? [])) {
      const item = itemOf(tests, refOf(given));
      if (item && items.has(item)) pending.set(given, item);
    }

    const testRun = tests.createTestRun(request);
    let firstError: string | undefined;
    function finish(given: Case, report: (item: vscode.TestItem) => void): void {
      const item = pending.get(given);
      pending.delete(given);
      if (item) report(item);
    }
    function onError(given: Case, message: string): void {
      firstError ??= message;
      finish(given, (item) => testRun.errored(item, new vscode.TestMessage(plainLine(message))));
    }
    for (const item of pending.values()) testRun.started(item);
    try {
      await runner.run([...pending.keys()], options, {
        signal: signalOf(testRun.token),
        onResult: (given, result) => finish(given, (item) => reportRun(testRun, item, result)),
        onError,
      });
    } catch (error) {
      for (const given of pending.keys()) onError(given, messageOf(error));
      throw error;
    } finally {
      for (const item of pending.values()) testRun.skipped(item);
      testRun.end();
    }
    return firstError;
  }

  async function runAsked(tests: vscode.TestController, request: vscode.TestRunRequest) {
    await run(tests, request, { mayAsk: true });
    const [only, ...others] = request.include ?? [];
    const ref = only && others.length === 0 && refOfItem(only);
    if (ref) await vscode.commands.executeCommand('opvet.showResult', ref);
  }

  async function watch(
    tests: vscode.TestController,
    request: vscode.TestRunRequest,
    token: vscode.CancellationToken,
  ) {
    requireTrust('Testing an operator');
    const subscription = outdated.event(({ cases, library }) => {
      const watched = new Set(casesIn(tests, request));
      const items = cases
        .flatMap((given) => itemOf(tests, refOf(given)) ?? [])
        .filter((item) => watched.has(item));
      const again = new vscode.TestRunRequest(items, [], request.profile, true, true);
      if (items.length > 0) run(tests, again, { library, mayAsk: false }).catch(log.error);
    });
    token.onCancellationRequested(() => void subscription.dispose());
    // The first run loads the libraries, and with that their rebuilds are followed.
    await run(tests, request, { mayAsk: true });
  }

  function showRebuild(library: string): void {
    const [entry, entries] = [store.find(library), store.entries()];
    // A case that has no library now may have had this one, which no longer loads.
    const cases = files
      .all()
      .flatMap((file) => file.cases)
      .filter((given) => hasOperator(entry, given) || !libraryFor(given, entries));
    const items = cases.flatMap((given) => (controller && itemOf(controller, refOf(given))) ?? []);
    if (items.length > 0) controller?.invalidateTestResults(items);
    outdated.fire({ cases, library });
  }

  const parts = vscode.Disposable.from(
    outdated,
    onRebuilt(store, showRebuild),
    files.onDidChange((file) => {
      const latest = files.get(file);
      if (latest) showFile((controller ??= createController()), latest);
      else controller?.items.delete(file);
    }),
    vscode.workspace.onDidSaveTextDocument(async ({ uri }) => {
      if (files.get(uri.fsPath))
        outdated.fire({ cases: (await files.read(uri.fsPath))?.cases ?? [] });
    }),
  );

  return {
    /** Runs one case for a command. Gives why, if it could not be tried. */
    async runOne(ref: CaseRef, library?: string): Promise<string | undefined> {
      await files.caseAt(ref);
      const item = controller && itemOf(controller, ref);
      if (!controller || !item) return undefined;
      const keepFocus = true;
      const request = new vscode.TestRunRequest([item], [], undefined, false, keepFocus);
      return run(controller, request, { library, mayAsk: true });
    },
    dispose() {
      parts.dispose();
      controller?.dispose();
    },
  };
}
