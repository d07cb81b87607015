// Adds to what a library's own file says whatever its dependencies and the chosen runtime say.
import path from 'node:path';
import { demanglerFrom } from '../../binary/demangle';
import { resolveDependencies } from '../../binary/dependency-tree';
import type { DependencyTree } from '../../binary/dependency-tree';
import type { LibraryEvidence } from '../../model/library-evidence';
import type { LoadSettings } from '../../model/settings';
import { profileOf } from '../../runtimes';
import { isRuntimeName } from '../../runtimes/onnxruntime/profile';
import { releaseOf } from '../../runtimes/onnxruntime/release';
import type { Loading } from '../../runtimes/profile';
import { unloadAdvice } from '../../runtimes/unload-advice';
import { searchPathOf } from '../probe/environment';
import { findRuntime } from '../runtime-search';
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

export async function diagnose(
  distFolder: string,
  read: LibraryEvidence,
  settings: LoadSettings,
): Promise<Diagnosed> {
  if (read.file.binary?.type !== 'shared-library') return { evidence: read };
  const demangle = demanglerFrom(path.join(distFolder, 'demangle.wasm'));
  const { uniqueSymbol } = read.file.binary;
  const binary = { ...read.file.binary, uniqueSymbol: uniqueSymbol && demangle(uniqueSymbol) };
  const profile = profileOf(read.library.kind);

  const tree = resolveDependencies(
    { path: read.spelling, linkage: binary },
    searchPathOf(settings),
    profile?.isHostLibrary ?? isRuntimeName,
  );
  const library = {
    ...read.library,
    unload: profile && unloadAdvice(profile, binary),
    dependencies: tree.dependencies,
  };
  const evidence = { ...read, library, file: { binary } };
  if (binary.format !== read.host.format || binary.architecture !== read.host.architecture) {
    // What this machine lacks says nothing about the one that the library is for.
    library.dependencies = binary.needed.map((name) => ({
      name,
      status: 'unknown',
      dependencies: [],
    }));
    return { evidence };
  }

  const runtime = needsRuntime(profile?.loading, tree)
    ? await findRuntime(tree.files, settings)
    : undefined;
  const release = runtime && releaseOf(runtime.linkage.definedVersions);
  return {
    tree,
    evidence: {
      ...evidence,
      links: await diagnoseLinks({ evidence, binary, tree, settings, demangle }),
      runtime: release && {
        path: runtime.path,
        release: release.name,
        api: release.api,
        isNamed: settings.runtime !== undefined,
      },
    },
  };
}
