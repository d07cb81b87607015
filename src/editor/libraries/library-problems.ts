// Findings about libraries in Problems. Each result replaces the last, so a rebuild clears them.
import { isDeepStrictEqual } from 'node:util';
import type { Finding } from '../../data/finding';
import { judgeTogether } from '../../engine';
import type { EditorPolicy } from '../policy';
import type { Problems } from '../problems';
import type { LibraryStore } from './library-store';

export function registerLibraryProblems(
  store: LibraryStore,
  problems: Problems,
  policy: EditorPolicy,
) {
  let shared: Finding[] = [];
  return store.onDidChange(() => {
    // A library that nobody asked for keeps its findings to its own row.
    const followed = store.entries().flatMap((entry) => (entry.followed && entry.inspection) || []);
    const latest = judgeTogether(followed.map(({ library }) => library));
    // Problems knows a finding by its object.
    if (!isDeepStrictEqual(latest, shared)) shared = latest;
    problems.fromRun('libraries', [
      ...followed.flatMap(({ findings }) => findings),
      ...policy.apply(shared),
    ]);
  });
}
