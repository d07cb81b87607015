import path from 'node:path';
import type { Severity } from '../../data/finding';
import type { LibraryEvidence, LoadEvidence } from '../../data/library-evidence';
import { flatten } from '../../data/links';
import type { Verdict } from '../rule';

/** A verdict on a library as a whole. `predicate` follows the file's name in a sentence. */
export function aboutLibrary(
  { library }: LibraryEvidence,
  about: string,
  severity: Severity,
  predicate: string,
): Verdict {
  return {
    about,
    severity,
    message: `${path.basename(library.path)} ${predicate}`,
    location: { path: library.path },
    related: [],
  };
}

/** The same, with what the library printed. */
export function aboutLoad(evidence: LibraryEvidence, about: string, predicate: string): Verdict {
  return { ...aboutLibrary(evidence, about, 'error', predicate), output: evidence.library.output };
}

/** A plugin that was refused a host function is not to blame for what it does next. */
export function fairLoad({ load }: LibraryEvidence): LoadEvidence | undefined {
  return load?.unsupported.length === 0 ? load : undefined;
}

/** The loader has the last word, except on a relative path, which it finds only by luck of the working folder. */
export function missingDependencies({ library, machine }: LibraryEvidence) {
  const isByPath = (name: string) => machine.format === 'elf' && name.includes('/');
  return flatten(library.dependencies).filter(
    ({ dependency: { name, status } }) =>
      status === 'missing' && (library.status !== 'loaded' || isByPath(name)),
  );
}
