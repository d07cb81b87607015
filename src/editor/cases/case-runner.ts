// Runs cases, each on the latest build of the library that has its operator.
import * as vscode from 'vscode';
import type { Case } from '../../data/case';
import { InputError, messageOf } from '../../data/input-error';
import type { RunResult } from '../../data/run';
import { ifUnchanged } from '../../engine';
import type { Inspector } from '../../engine';
import { libraryItems } from '../libraries/choose-library';
import { isForeign } from '../libraries/entry';
import type { LibraryStore } from '../libraries/library-store';
import { isTrusted } from '../trust';
import type { CaseFiles } from './case-files';
import { hasOperator, libraryFor, whyNoLibrary } from './case-library';
import { refOf } from './case-ref';
import type { CaseResults } from './case-results';

export interface RunOptions {
  /** The one to use for the cases whose operator it has. */
  library?: string;
  /** Whether the user may be asked which library to load. */
  mayAsk: boolean;
}

export interface RunListener {
  signal: AbortSignal;
  onResult(given: Case, result: RunResult): void;
  /** For a case that could not be tried. */
  onError(given: Case, message: string): void;
}

export type CaseRunner = ReturnType<typeof createCaseRunner>;

export function createCaseRunner(
  store: LibraryStore,
  inspector: Inspector,
  files: CaseFiles,
  results: CaseResults,
) {
  /** Only a load tells what a library registers, and a load runs its code: so one is loaded, not all. */
  async function loadOffered(operator: string): Promise<void> {
    await vscode.commands.executeCommand('opvet.findLibraries');
    const offered = store.entries().filter((entry) => !entry.followed && !isForeign(entry));
    const placeHolder = `Library to load for ${operator}`;
    const isOnlyOne = offered.length === 0 || store.entries().length === 1;
    const chosen = isOnlyOne
      ? offered[0]
      : await vscode.window.showQuickPick(libraryItems(offered), { placeHolder });
    if (chosen) await store.load(chosen.path);
  }

  /** Gives the way to find the library of each, once that is loaded. */
  async function findLibraries(cases: Case[], { library, mayAsk }: RunOptions) {
    if (!isTrusted()) throw new InputError('Opvet runs no case in Restricted Mode.');
    const find = (given: Case) =>
      library && hasOperator(store.find(library), given)
        ? library
        : libraryFor(given, store.entries());
    const homeless = () => cases.find((given) => !find(given));
    // A build that has just ended may not have been noticed yet, and may have a new operator.
    if (homeless()) await store.reconsider();
    const operator = homeless()?.operator;
    if (operator !== undefined && mayAsk) await loadOffered(operator);
    return find;
  }

  /** A rebuild cuts the run short, and the cases that are left get no result. */
  async function runOn(library: string, cases: Case[], listener: RunListener): Promise<void> {
    await store.reconsider(library);
    const build = store.buildOf(library);
    if (!build) throw new InputError(`There is no file at ${library}. Build it first.`);
    const rebuilt = new AbortController();
    const watch = store.onDidChange(() => {
      if (store.buildOf(library)?.stamp !== build.stamp) rebuilt.abort();
    });
    const signal = AbortSignal.any([listener.signal, rebuilt.signal]);
    const byName = new Map(cases.map((given) => [given.name, given]));
    const note = (result: RunResult) => {
      const given = byName.get(result.case ?? '');
      if (!given || signal.aborted) return;
      results.record({ given, stamp: build.stamp, result });
      listener.onResult(given, result);
      // The case may have been edited while it ran.
      const { file } = refOf(given);
      if (!files.get(file)?.cases.includes(given)) results.followFile(file, files.get(file));
    };
    try {
      await ifUnchanged(library, () =>
        inspector.run(build.spelling, build.settings(), cases, signal, note),
      );
    } catch (error) {
      if (!signal.aborted) throw error;
    } finally {
      watch.dispose();
    }
  }

  return {
    async libraryOf(given: Case, options: RunOptions): Promise<string> {
      const library = (await findLibraries([given], options))(given);
      if (!library) throw new InputError(whyNoLibrary(given, store.entries()));
      return library;
    },

    async run(cases: Case[], options: RunOptions, listener: RunListener): Promise<void> {
      const find = await findLibraries(cases, options);
      // A result names its case, and a name is unique only in one file.
      const batches = new Map<string, { library: string; cases: Case[] }>();
      for (const given of cases) {
        const library = find(given);
        const key = JSON.stringify([library, refOf(given).file]);
        if (!library) listener.onError(given, whyNoLibrary(given, store.entries()));
        else if (batches.has(key)) batches.get(key)?.cases.push(given);
        else batches.set(key, { library, cases: [given] });
      }
      for (const batch of batches.values()) {
        if (listener.signal.aborted) return;
        await runOn(batch.library, batch.cases, listener).catch((error: unknown) => {
          if (!(error instanceof InputError)) throw error;
          for (const given of batch.cases) listener.onError(given, messageOf(error));
        });
      }
    },
  };
}
