// The Testing view: an item for each library and check, with a continuous run on rebuild.
import path from 'node:path';
import * as vscode from 'vscode';
import { checkTitles } from '../../data/check';
import type { CheckName, CheckResult, CheckedLibrary } from '../../data/check';
import { shortPath } from '../folders';
import { inertLine } from '../inert-text';
import type { LibraryStore } from '../libraries/library-store';
import { onRebuilt } from '../libraries/on-rebuilt';
import type { Log } from '../log';
import { checksOf } from './check-rows';
import type { Checker } from './checker';
import { isCheckItem, runLibrary } from './test-run';
import { explain } from './test-report';

export interface TestingView {
  /** Checks a library for a command, so that this view has the results too. */
  check(file: string): Promise<CheckedLibrary | undefined>;
  dispose(): void;
}

export function createTestingView(store: LibraryStore, checker: Checker, log: Log): TestingView {
  // A controller puts the Testing icon in the activity bar, so it waits for a library to check.
  let controller: vscode.TestController | undefined;
  const rebuilds = new vscode.EventEmitter<string>();

  /** The runs that have no result yet. A build that one of them loads is not news to it. */
  const starting = new Set<{ file: string }>();
  const withResults = new WeakSet<vscode.TestItem>();
  const watchedChecker: Pick<Checker, 'check'> = {
    check(file, options) {
      const start = { file };
      starting.add(start);
      const onResult = (result: CheckResult) => {
        const item = starting.delete(start) && controller?.items.get(file);
        if (item) {
          withResults.add(item);
          item.description = placeOf(item);
        }
        options?.onResult?.(result);
      };
      return checker.check(file, { ...options, onResult }).finally(() => starting.delete(start));
    },
  };

  function createController(): vscode.TestController {
    const tests = vscode.tests.createTestController('opvet', 'Opvet');
    const profile = tests.createRunProfile(
      'Check Lifecycle',
      vscode.TestRunProfileKind.Run,
      (request, token) => (request.continuous ? watch : runOnce)(tests, request, token),
    );
    profile.supportsContinuousRun = true;
    return tests;
  }

  function update(): void {
    for (const entry of store.entries()) {
      const known = controller?.items.get(entry.path);
      // The store keeps results for as long as it follows the build that they describe.
      if (known && !entry.checks) markOutOfDate(known);
      const names = checksOf(entry);
      if (names.length === 0) continue;
      const tests = (controller ??= createController());
      const item = known ?? addLibrary(tests, entry.path);
      if ([...item.children].filter(([, child]) => isCheckItem(child)).length !== names.length)
        item.children.replace(names.map((name, index) => checkItem(tests, name, index)));
    }
    controller?.items.forEach(({ id }, items) => store.find(id) ?? items.delete(id));
  }

  function markOutOfDate(item: vscode.TestItem): void {
    if ([...starting].some(({ file }) => file === item.id) || !withResults.delete(item)) return;
    // The editor only fades an outdated result's icon a little, and keeps the reason beside it.
    item.description = `out of date · ${placeOf(item)}`;
    item.children.forEach((child) => explain(child, child.id, ''));
    controller?.invalidateTestResults(item);
  }

  async function runOnce(tests: vscode.TestController, request: vscode.TestRunRequest) {
    const run = tests.createTestRun(request);
    const libraries = librariesIn(tests, request);
    for (const library of libraries)
      library.children.forEach((item) => isCheckItem(item) && run.enqueued(item));
    // One at a time, as each keeps several children busy. The view shows an error on the items.
    for (const library of libraries)
      await runLibrary(tests, watchedChecker, run, library).catch(log.error);
    run.end();
  }

  async function watch(
    tests: vscode.TestController,
    request: vscode.TestRunRequest,
    token: vscode.CancellationToken,
  ) {
    const subscription = rebuilds.event((file) => {
      const library = librariesIn(tests, request).find(({ id }) => id === file);
      if (!library) return;
      void runOnce(tests, new vscode.TestRunRequest([library], [], request.profile, true));
    });
    token.onCancellationRequested(() => void subscription.dispose());
    // The first run loads the libraries, and with that their rebuilds are followed.
    await runOnce(tests, request);
  }

  const subscription = vscode.Disposable.from(
    store.onDidChange(update),
    onRebuilt(store, (file) => rebuilds.fire(file)),
  );
  return {
    async check(file) {
      const library = controller?.items.get(file);
      if (!controller || !library) return checker.check(file);
      const keepFocus = true;
      const request = new vscode.TestRunRequest([library], [], undefined, false, keepFocus);
      const run = controller.createTestRun(request);
      return runLibrary(controller, watchedChecker, run, library).finally(() => run.end());
    },
    dispose() {
      subscription.dispose();
      rebuilds.dispose();
      controller?.dispose();
    },
  };
}

const placeOf = (library: vscode.TestItem) => inertLine(shortPath(library.id));

function addLibrary(tests: vscode.TestController, file: string): vscode.TestItem {
  const item = tests.createTestItem(file, inertLine(path.basename(file)));
  item.description = placeOf(item);
  tests.items.add(item);
  return item;
}

function checkItem(tests: vscode.TestController, name: CheckName, index: number): vscode.TestItem {
  const item = tests.createTestItem(name, checkTitles[name]);
  item.sortText = String(index).padStart(2, '0');
  return item;
}

/** Later checks build on earlier ones, so asking for one runs all of its library's. */
function librariesIn(tests: vscode.TestController, { include, exclude }: vscode.TestRunRequest) {
  const asked = include ?? [...tests.items].map(([, item]) => item);
  const libraries = new Set(asked.map((item) => item.parent ?? item));
  return [...libraries].filter((library) => !exclude?.includes(library));
}
