// What a child needs in order to load a library, worked out from the files.
import type { DependencyTree } from '../../binary/dependency-tree';
import type { LinkedFile } from '../../binary/library-search';
import { readBinary } from '../../binary/read-binary';
import { flatten } from '../../data/links';
import type { Job } from '../../data/probe';
import { defaultTimeoutSeconds } from '../../data/settings';
import type { LoadSettings } from '../../data/settings';
import { profileOf, refusalOf } from '../../runtimes';
import type { Loading } from '../../runtimes/profile';
import type { Diagnosed } from '../diagnose/diagnose';
import { sanitizerFor } from './preloads';
import { searchPathOf } from '../probe/environment';
import { isUnloadable } from './read-library';

export interface LoadPlan {
  job: Job;
  loading: Loading;
  /** The plugin, and then its dependencies. */
  files: LinkedFile[];
  /** The sanitizer runtime that the plugin was built for. */
  sanitizer?: string;
}

/**
 * macOS drops DYLD_LIBRARY_PATH for a hardened program, such as the editor. dyld does take a
 * library that is already loaded for a dependency with its install name.
 */
function beyondDyld({ dependencies }: DependencyTree): string[] {
  return flatten(dependencies)
    .flatMap(({ dependency: { path, foundBy } }) => (path && foundBy === 'search-path' ? path : []))
    .reverse();
}

/** Undefined when the library is not to be loaded. */
export function planLoad(
  { evidence, tree }: Diagnosed,
  settings: LoadSettings,
): LoadPlan | undefined {
  const { kind } = evidence.library;
  const { binary } = evidence.file;
  const profile = profileOf(kind);
  const { loading, isHostLibrary } = profile ?? {};
  const [plugin, ...dependencies] = tree?.files ?? [];
  if (
    !binary ||
    !tree ||
    !plugin ||
    !loading ||
    refusalOf(profile, binary) ||
    isUnloadable(evidence)
  )
    return undefined;

  const hostUsers = dependencies
    .filter(({ linkage }) => isHostLibrary && linkage.needed.some(isHostLibrary))
    .flatMap((file) => readBinary(file.path, () => false).binary ?? []);
  const job: Job = {
    kind,
    task: 'list',
    seconds: settings.timeoutSeconds ?? defaultTimeoutSeconds,
    path: plugin.path,
    entry: (kind === 'ort-custom-ops' ? settings.entry : undefined) ?? loading.entry,
    standIns: loading.standIns?.([binary, ...hostUsers]) ?? [],
    loadAhead: binary.format === 'mach-o' ? beyondDyld(tree) : [],
    backendConfig: settings.backendConfig,
    hostRelease: evidence.runtime?.release,
  };
  return {
    job,
    loading,
    files: tree.files,
    sanitizer: sanitizerFor(tree.files, searchPathOf(settings)),
  };
}
