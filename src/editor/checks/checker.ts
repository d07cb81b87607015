// Runs a library's lifecycle checks, and keeps their results with the build that they describe.
import path from 'node:path';
import { ifUnchanged } from '../../engine/files/file-stamp';
import type { Inspector } from '../../engine/inspector';
import type { CheckResult, Examination } from '../../data/check';
import { InputError } from '../../data/input-error';
import type { Shelf } from '../libraries/shelf';
import { checksOf } from './check-rows';

export interface CheckOptions {
  signal?: AbortSignal;
  onResult?: (result: CheckResult) => void;
}

export type Checker = ReturnType<typeof createChecker>;

export function createChecker(shelf: Shelf, inspector: Inspector, isTrusted: () => boolean) {
  const running = new Map<string, AbortController>();

  /** Loads the library if need be, since only a followed one is watched for rebuilds. */
  async function currentBuild(file: string, signal: AbortSignal) {
    const entry = shelf.find(file);
    // A newer check of the library takes over the load.
    const cancelLoad = () => {
      if (running.get(file)?.signal === signal) shelf.cancel(file);
    };
    signal.addEventListener('abort', cancelLoad);
    try {
      if (entry?.followed && !entry.paused) await shelf.reconsider(file);
      else await shelf.load(file);
    } finally {
      signal.removeEventListener('abort', cancelLoad);
    }
    return shelf.buildOf(file);
  }

  async function examine(file: string, controller: AbortController, { onResult }: CheckOptions) {
    const { signal } = controller;
    const build = await currentBuild(file, signal);
    const entry = shelf.find(file);
    if (signal.aborted || !build || !entry) return undefined;
    if (entry.paused === 'cancelled' || entry.paused === 'rebuilding') return undefined;
    if (checksOf(entry).length === 0) {
      const why = entry.error ?? 'They are for ONNX Runtime, MXNet and Triton plugins.';
      throw new InputError(`Opvet has no lifecycle checks for ${path.basename(file)}. ${why}`);
    }

    const watch = shelf.onDidChange(() => {
      if (shelf.buildOf(file)?.stamp !== build.stamp) controller.abort();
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
      const examination = await ifUnchanged(file, () =>
        inspector.check(build.spelling, build.settings(), signal, note),
      );
      if (examination) build.record({ examination });
      return examination;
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
    async check(file: string, options: CheckOptions = {}): Promise<Examination | undefined> {
      if (!isTrusted()) throw new InputError('Opvet runs no checks in Restricted Mode.');
      if (options.signal?.aborted) return undefined;
      const controller = new AbortController();
      options.signal?.addEventListener('abort', () => controller.abort());
      const earlier = running.get(file);
      running.set(file, controller);
      earlier?.abort();
      try {
        return await examine(file, controller, options);
      } catch (error) {
        if (controller.signal.aborted) return undefined;
        throw error;
      } finally {
        if (running.get(file) === controller) {
          running.delete(file);
          shelf.buildOf(file)?.record({ progress: undefined });
        }
      }
    },

    cancel,
    dispose: () => cancel(),
  };
}
