// Findings about libraries in Problems. Each result replaces the last, so a rebuild clears them.
import type { Problems } from '../problems';
import type { Shelf } from './shelf';

export function registerLibraryProblems(shelf: Shelf, problems: Problems) {
  return shelf.onDidChange(() => {
    // A library that nobody asked for keeps its findings to its own row.
    const followed = shelf.entries().filter((entry) => entry.followed);
    const findings = followed.flatMap((entry) => entry.inspection?.findings ?? []);
    problems.fromRun('libraries', findings);
  });
}
