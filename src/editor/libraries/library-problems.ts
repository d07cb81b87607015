// Findings about libraries in Problems. Each result replaces the last, so a rebuild clears them.
import type { Problems } from '../problems';
import type { LibraryStore } from './library-store';

export function registerLibraryProblems(store: LibraryStore, problems: Problems) {
  return store.onDidChange(() => {
    // A library that nobody asked for keeps its findings to its own row.
    const followed = store.entries().filter((entry) => entry.followed);
    const findings = followed.flatMap((entry) => entry.inspection?.findings ?? []);
    problems.fromRun('libraries', findings);
  });
}
