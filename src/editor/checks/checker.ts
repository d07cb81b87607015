// Runs a library's lifecycle checks, and keeps their results with the build that they describe.
import path from 'node:path';
import type { Case } from '../../data/case';
import type { CheckedLibrary, CheckResult } from '../../data/check';
import { InputError } from '../../data/input-error';
import { ifUnchanged } from '../../engine';
import type { Inspector } from '../../engine';
import type { LibraryStore } from '../libraries/library-store';
import { checksOf } from './check-rows';
import { withoutFindingsIn } from './check-state';

export interface CheckOptions {
  signal?: AbortSignal;
  onResult?: (result: CheckResult) => void;
}

export type Checker = ReturnType<typeof createChecker>;

export function createChecker(
  store: LibraryStore,
  inspector: Inspector,
  isTrusted: () => boolean,
  findCases: () => Promise<Case[]> = () => Promise.resolve([]),
) {
  const running = new Map<string, AbortController>();

  /** Loads the library if need be, since only a followed one is watched for rebuilds. */
  async function currentBuild(file: string, signal: AbortSignal) {
    const entry = store.find(file);
    // A newer check of the library takes over the load.
    const cancelLoad = () => {
      if (running.get(file)?.signal === signal) store.cancel(file);
    };
    signal.addEventListener('abort', cancelLoad);
    try {
      if (entry?.followed && !entry.paused) await store.reconsider(file);
      else await store.load(file);
    } finally {
      signal.removeEventListener('abort', cancelLoad);
    }
    return store.buildOf(file);
  }

  async function runChecks(file: string, controller: AbortController, { onResult }: CheckOptions) {
    const { signal } = controller;
    const build = await currentBuild(file, signal);
    const entry = store.find(file);
    if (signal.aborted || !build || !entry) return undefined;
    if (entry.paused === 'cancelled' || entry.paused === 'rebuilding') return undefined;
    if (checksOf(entry).length === 0) {
      const why = entry.error ?? 'This kind of plugin has none.';
      throw new InputError(`Opvet has no lifecycle checks for ${path.basename(file)}. ${why}`);
    }

    const watch = store.onDidChange(() => {
      if (store.buildOf(file)?.stamp !== build.stamp) controller.abort();
    });
    let progress: CheckResult[] = [];
    function note(result: CheckResult): void {
      if (signal.aborted || running.get(file) !== controller) return;
      progress = [...progress, result];
      build?.record({ progress });
      onResult?.(result);
    }

    try {
      build.record({ progress });
      const cases = await findCases();
      const checked = await ifUnchanged(file, () =>
        inspector.check(build.spelling, build.settings(), signal, note, { cases }),
      );
      if (checked) build.record({ checked });
      return checked;
    } finally {
      watch.dispose();
    }
  }

  /** Ends the checks of one library, or of all. */
  function cancel(file?: string): void {
    for (const [each, controller] of running) if (!file || each === file) controller.abort();
  }

  return {
    /** `file` has its links resolved. Gives nothing if cancelled, or overtaken by a rebuild. */
    async check(file: string, options: CheckOptions = {}): Promise<CheckedLibrary | undefined> {
      if (!isTrusted()) throw new InputError('Opvet runs no checks in Restricted Mode.');
      if (options.signal?.aborted) return undefined;
      const controller = new AbortController();
      options.signal?.addEventListener('abort', () => controller.abort());
      const earlier = running.get(file);
      running.set(file, controller);
      earlier?.abort();
      try {
        return await runChecks(file, controller, options);
      } catch (error) {
        if (controller.signal.aborted) return undefined;
        throw error;
      } finally {
        if (running.get(file) === controller) {
          running.delete(file);
          store.buildOf(file)?.record({ progress: undefined });
        }
      }
    },

    /** Call when a cases file has changed. */
    forgetFindingsIn(file: string): void {
      for (const { path: library, checks } of store.entries()) {
        if (checks?.checked?.findings.some(({ location }) => location.path === file))
          store.buildOf(library)?.record({ checked: withoutFindingsIn(checks.checked, file) });
      }
    },

    cancel,
    dispose: () => cancel(),
  };
}
