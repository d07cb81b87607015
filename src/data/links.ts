// How a library's needs are met on this machine, worked out from the files alone.
import type { FileProblem } from './binary';

export type FoundBy =
  'path' | 'beside' | 'rpath' | 'search-path' | 'runpath' | 'system-cache' | 'system-folder';

/** A node of the dependency tree. A library that several need stands once, where the loader first meets it. */
export interface Dependency {
  name: string;
  /** `host`: the plugin's host has it loaded already. `unknown`: it is for another system. One that is `found` has no `path` if it is a part of the system and no file. */
  status: 'found' | 'missing' | 'host' | 'unknown';
  path?: string;
  foundBy?: FoundBy;
  /** For one that is missing: the folders that were tried, in order. */
  searched?: string[];
  /** For one that is missing: a file of that name that the loader cannot use, and why. */
  unusable?: { path: string; architecture?: string; problem?: FileProblem };
  /** For one that is missing: where in the project it is, nearest to the plugin. */
  elsewhere?: string;
  /** The project's other files of that name. */
  alsoAt?: string[];
  dependencies: Dependency[];
}

/** A dependency that is there, but too old. */
export interface VersionGap {
  user: string;
  library: string;
  /** The highest missing version of its family, such as `GLIBCXX_3.4.32`. */
  needed: string;
  highest?: string;
}

export interface NearMatch {
  name: string;
  library: string;
  difference: 'string-abi' | 'c-linkage' | 'cxx-linkage' | 'parameters';
}

export interface UndefinedSymbol {
  /** Demangled. */
  name: string;
  user: string;
  /** The dependency that it was taken from at link time. */
  expectedIn?: string;
  /** A library that defines it and is not linked. */
  provider?: string;
  near?: NearMatch;
}

export interface LinkEvidence {
  gaps: VersionGap[];
  undefinedSymbols: UndefinedSymbol[];
  /** The entry point is in the file, and is not exported. */
  hasHiddenEntry: boolean;
}

/** The real host that the plugin is held against. */
export interface ChosenHost {
  path: string;
  /** Such as `1.16.3`. */
  release: string;
  soname?: string;
  isNamed: boolean;
}

export function flatten(
  dependencies: Dependency[] = [],
  user?: Dependency,
): { dependency: Dependency; user?: Dependency }[] {
  return dependencies.flatMap((dependency) => [
    { dependency, user },
    ...flatten(dependency.dependencies, dependency),
  ]);
}
