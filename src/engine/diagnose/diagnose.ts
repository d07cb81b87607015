// Adds to what a library's own file says whatever its dependencies and the chosen runtime say.
import { demangle } from '../../binary/demangle';
import { resolveDependencies } from '../../binary/dependency-tree';
import type { DependencyTree } from '../../binary/dependency-tree';
import type { LinkedFile } from '../../binary/library-search';
import { isForThisMachine } from '../../binary/machine';
import { oldestSystem } from '../../binary/oldest-system';
import { readDefined } from '../../binary/read-binary';
import { searchPathOf } from '../../binary/search-path';
import { versionGaps } from '../../binary/unmet-needs';
import type { Binary } from '../../data/binary';
import { unknownKind } from '../../data/library';
import type { Library } from '../../data/library';
import type { LibraryEvidence } from '../../data/library-evidence';
import { flatten } from '../../data/links';
import type { Dependency } from '../../data/links';
import type { LoadSettings } from '../../data/settings';
import type { HostLibrary } from '../../runtimes/host';
import { defaultProfile, profileOf, refusalOf } from '../../runtimes/identify';
import { unloadAdvice } from '../../runtimes/unload-advice';
import { broughtBy } from '../load/preloads';
import { diagnoseLinks } from './links';

export interface Diagnosed {
  evidence: LibraryEvidence;
  /** Absent for a file that is no library of this machine's kind. */
  tree?: DependencyTree;
  /** The real host, for a kind that can use one. */
  found?: HostLibrary;
}

/** dlsym looks for the entry point in a library's dependencies too, so a thin wrapper is a plugin. */
function asWrapper(
  read: LibraryEvidence,
  binary: Binary,
  { files }: DependencyTree,
): [Library, Binary] {
  const { library, entry = defaultProfile.renamableEntry.usual } = read;
  const isWrapper =
    library.kind === unknownKind &&
    binary.format !== 'pe' &&
    files.some((file) => readDefined(file.path, [{ name: entry }]).length > 0);
  if (!isWrapper) return [library, binary];
  return [
    { ...library, kind: defaultProfile.kind, runtime: defaultProfile.name },
    { ...binary, exports: [...binary.exports, entry] },
  ];
}

/** What this machine lacks says nothing about the one that the library is for. */
function forOtherMachine(read: LibraryEvidence, binary: Binary): Diagnosed {
  const oldestHosts = oldestSystem([{ path: read.spelling, linkage: binary }]);
  const dependencies = binary.needed.map((name): Dependency => ({
    name,
    status: 'unknown',
    dependencies: [],
  }));
  return { evidence: { ...read, library: { ...read.library, dependencies, oldestHosts } } };
}

export async function diagnose(read: LibraryEvidence, settings: LoadSettings): Promise<Diagnosed> {
  const {
    file: { binary: own },
    spelling,
  } = read;
  if (own?.type !== 'shared-library') return { evidence: read };
  if (!isForThisMachine(own)) return forOtherMachine(read, own);

  const searchPath = searchPathOf(settings);
  const owns = (profileOf(read.library.kind) ?? defaultProfile).isHostLibrary ?? (() => false);
  const resolve = (brings?: LinkedFile[], folders = searchPath) =>
    resolveDependencies({ path: spelling, linkage: own }, folders, { owns, brings });
  let tree = resolve();

  const [library, binary] = asWrapper(
    read,
    { ...own, uniqueSymbol: own.uniqueSymbol && demangle(own.uniqueSymbol) },
    tree,
  );
  const profile = profileOf(library.kind);
  const found = await profile?.host?.find?.(tree.files, settings);
  const lacksAny = flatten(tree.dependencies).some(
    ({ dependency }) => dependency.status === 'missing',
  );
  const folders = found?.folder && lacksAny ? [...searchPath, found.folder] : searchPath;
  if (folders !== searchPath) tree = resolve([], folders);
  // A host from conda brings a newer libstdc++, and its plugins get that one.
  if (found && versionGaps(tree).length > 0) tree = resolve(broughtBy(found, searchPath), folders);
  const examination = refusalOf(profile, binary)
    ? undefined
    : profile?.host?.examine?.({ binary, files: tree.files, settings, found });

  const isNamed = settings.runtime !== undefined;
  const host = found?.release
    ? { path: found.path, release: found.release, soname: found.linkage.soname, isNamed }
    : undefined;
  const evidence: LibraryEvidence = {
    ...read,
    library: {
      ...library,
      unload: profile && unloadAdvice(profile, binary),
      dependencies: tree.dependencies,
      oldestHosts: oldestSystem(tree.files.filter(({ foundBy }) => !foundBy?.startsWith('system'))),
      host,
      notes: [...library.notes, ...(examination?.notes ?? [])],
    },
    examination,
    file: { binary },
    host,
  };
  return {
    tree,
    found,
    evidence: {
      ...evidence,
      links: await diagnoseLinks({ evidence, binary, tree, settings, found }),
    },
  };
}
