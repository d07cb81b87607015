import path from 'node:path';
import type { Severity } from '../model/finding';
import type { LibraryEvidence, LoadEvidence } from '../model/library-evidence';
import { flatten } from '../model/links';
import type { Verdict } from './rule';

/** A verdict on a library as a whole. `predicate` follows the file's name in a sentence. */
export function aboutLibrary(
  { library }: LibraryEvidence,
  severity: Severity,
  predicate: string,
): Verdict {
  return {
    severity,
    message: `${path.basename(library.path)} ${predicate}`,
    location: { path: library.path },
    related: [],
  };
}

/** The same, with what the library printed. */
export function aboutLoad(evidence: LibraryEvidence, predicate: string): Verdict {
  return { ...aboutLibrary(evidence, 'error', predicate), output: evidence.library.output };
}

/** A plugin that was refused a host function is not to blame for what it does next. */
export function fairLoad({ load }: LibraryEvidence): LoadEvidence | undefined {
  return load?.unsupported.length === 0 ? load : undefined;
}

/** None if the library loaded: the loader has the last word. */
export function missingDependencies({ library }: LibraryEvidence) {
  return library.status === 'loaded'
    ? []
    : flatten(library.dependencies).filter(({ dependency }) => dependency.status === 'missing');
}
