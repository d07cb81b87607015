import type { LibraryStore } from './library-store';

/** Calls back once a followed library has been loaded from a new build or dependency, or with new settings. */
export function onRebuilt(store: LibraryStore, listener: (library: string) => void) {
  const stamps = new Map<string, string>();
  return store.onDidChange(() => {
    for (const library of stamps.keys()) if (!store.find(library)) stamps.delete(library);
    for (const { path, loading } of store.entries()) {
      const [before, stamp] = [stamps.get(path), store.buildOf(path)?.stamp];
      if (loading || !stamp || stamp === before) continue;
      stamps.set(path, stamp);
      if (before) listener(path);
    }
  });
}
