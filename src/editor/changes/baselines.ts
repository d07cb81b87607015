// What each loaded library is compared with: its build before the last, or one that the user chose.
import type { Inspection } from '../../data/library';
import { buildComparisons, stampOf } from '../../engine';
import type { BuiltLibrary, Comparison } from '../../engine';
import type { LibraryStore } from '../libraries/library-store';

export interface LibraryChanges extends Pick<Comparison, 'changes' | 'skipped'> {
  /** The file that the user chose. Absent for the build before. */
  chosen?: string;
}

interface History {
  /** The latest listing, and the build that it is of. */
  latest: Inspection;
  stamp?: string;
  previous?: Inspection;
  chosen?: { file: string; built: BuiltLibrary };
  shown?: LibraryChanges;
  /** Ends once `shown` is that of the latest listing. */
  work: Promise<void>;
}

export type Baselines = ReturnType<typeof watchBaselines>;

export function watchBaselines(store: LibraryStore, onError: (error: unknown) => void) {
  const histories = new Map<string, History>();
  const listeners = new Set<() => void>();

  async function compare(history: History): Promise<void> {
    const { chosen, previous, latest } = history;
    const before = chosen?.built ?? previous;
    const comparison =
      before && (await (await buildComparisons()).compareLibraries({ before, after: latest }));
    history.shown = comparison && { ...comparison, chosen: chosen?.file };
    for (const listener of listeners) listener();
  }

  function update(history: History, step: () => unknown): Promise<void> {
    history.work = history.work
      .then(step)
      .then(() => compare(history))
      .catch(onError);
    return history.work;
  }

  /** The latest listing of each library that has been taken in. */
  const seen = new Map<string, Inspection['library']['operators']>();

  /** A build that does not load is passed over, so the next is held against the last that did. */
  function takeIn(path: string, latest: Inspection): void {
    seen.set(path, latest.library.operators);
    const stamping = stampOf(path);
    const history = histories.get(path) ?? { latest, work: Promise.resolve() };
    histories.set(path, history);
    void update(history, async () => {
      const stamp = await stamping;
      if (history.stamp !== undefined && history.stamp !== stamp) history.previous = history.latest;
      Object.assign(history, { latest, stamp });
    });
  }

  function follow(): void {
    const followed = store.entries().filter((entry) => entry.followed);
    const paths = new Set(followed.map(({ path }) => path));
    for (const path of [...histories.keys()].filter((each) => !paths.has(each))) {
      histories.delete(path);
      seen.delete(path);
    }
    for (const { path, loading, inspection } of followed)
      if (
        !loading &&
        inspection?.library.status === 'loaded' &&
        seen.get(path) !== inspection.library.operators
      )
        takeIn(path, inspection);
  }

  const following = store.onDidChange(follow);
  return {
    changesOf: (path: string) => histories.get(path)?.shown,

    /** Compares a loaded library with another build from now on, or with none with its own last build again. */
    async choose(path: string, chosen?: History['chosen']): Promise<void> {
      const history = histories.get(path);
      if (history) await update(history, () => (history.chosen = chosen));
    },

    onDidChange(listener: () => void) {
      listeners.add(listener);
      return { dispose: () => void listeners.delete(listener) };
    },
    dispose: following.dispose,
  };
}
