// Adds to what a library's own file says whatever its dependencies and the chosen runtime say.
import { demanglerFrom } from '../../binary/demangle';
import { resolveDependencies } from '../../binary/dependency-tree';
import type { DependencyTree } from '../../binary/dependency-tree';
import type { LinkedFile } from '../../binary/library-search';
import { readDefined } from '../../binary/read-binary';
import { versionGaps } from '../../binary/unmet-needs';
import type { Binary } from '../../data/binary';
import type { Library } from '../../data/library';
import type { LibraryEvidence } from '../../data/library-evidence';
import type { Dependency } from '../../data/links';
import type { LoadSettings } from '../../data/settings';
import { profileOf } from '../../runtimes';
import { defaultEntry, isRuntimeName, ortCustomOps } from '../../runtimes/onnxruntime/profile';
import { releaseOfFile } from '../../runtimes/onnxruntime/release';
import type { Loading } from '../../runtimes/profile';
import { unloadAdvice } from '../../runtimes/unload-advice';
import { isForThisMachine } from '../load/machine';
import { broughtBy } from '../load/preloads';
import { searchPathOf } from '../probe/environment';
import { findRuntime } from '../load/runtime-search';
import { diagnoseLinks } from './links';

export interface Diagnosed {
  evidence: LibraryEvidence;
  /** Absent for a file that is no library of this machine's kind. */
  tree?: DependencyTree;
}

function needsRuntime(loading: Loading | undefined, { files }: DependencyTree): boolean {
  const isLinked = files.some(({ linkage }) => linkage.needed.some(isRuntimeName));
  return loading?.runtime === 'imitated' || (loading?.runtime === 'linked' && isLinked);
}

/** dlsym looks for the entry point in a library's dependencies too, so a thin wrapper is a plugin. */
function asWrapper(
  read: LibraryEvidence,
  binary: Binary,
  { files }: DependencyTree,
): [Library, Binary] {
  const { library, entry = defaultEntry } = read;
  const isWrapper =
    library.kind === 'unknown' &&
    binary.format !== 'pe' &&
    files.some((file) => readDefined(file.path, [{ name: entry }]).length > 0);
  if (!isWrapper) return [library, binary];
  return [
    { ...library, kind: ortCustomOps.kind, runtime: ortCustomOps.name },
    { ...binary, exports: [...binary.exports, entry] },
  ];
}

/** What this machine lacks says nothing about the one that the library is for. */
function forOtherMachine(read: LibraryEvidence, { needed }: Binary): Diagnosed {
  const dependencies = needed.map((name): Dependency => ({
    name,
    status: 'unknown',
    dependencies: [],
  }));
  return { evidence: { ...read, library: { ...read.library, dependencies } } };
}

export async function diagnose(
  distFolder: string,
  read: LibraryEvidence,
  settings: LoadSettings,
): Promise<Diagnosed> {
  const {
    file: { binary: own },
    spelling,
  } = read;
  if (own?.type !== 'shared-library') return { evidence: read };
  if (!isForThisMachine(own)) return forOtherMachine(read, own);

  const searchPath = searchPathOf(settings);
  const owns = profileOf(read.library.kind)?.isHostLibrary ?? isRuntimeName;
  const resolve = (brings?: LinkedFile[]) =>
    resolveDependencies({ path: spelling, linkage: own }, searchPath, { owns, brings });
  let tree = resolve();

  const demangle = demanglerFrom(distFolder);
  const [library, binary] = asWrapper(
    read,
    { ...own, uniqueSymbol: own.uniqueSymbol && demangle(own.uniqueSymbol) },
    tree,
  );
  const profile = profileOf(library.kind);
  const runtime = needsRuntime(profile?.loading, tree)
    ? await findRuntime(tree.files, settings)
    : undefined;
  // A runtime from conda brings a newer libstdc++, and its plugins get that one.
  if (runtime && versionGaps(tree).length > 0) tree = resolve(broughtBy(runtime, searchPath));

  const release = runtime && releaseOfFile(runtime.linkage);
  const evidence: LibraryEvidence = {
    ...read,
    library: {
      ...library,
      unload: profile && unloadAdvice(profile, binary),
      dependencies: tree.dependencies,
    },
    file: { binary },
    runtime: release && {
      path: runtime.path,
      release: release.name,
      api: release.api,
      isNamed: settings.runtime !== undefined,
    },
  };
  return {
    tree,
    evidence: {
      ...evidence,
      links: await diagnoseLinks({ evidence, binary, tree, settings, demangle }),
    },
  };
}
