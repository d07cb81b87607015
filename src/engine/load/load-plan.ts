// What a child needs in order to load a library, worked out from the files.
import { dirname } from 'node:path';
import type { DependencyTree } from '../../binary/dependency-tree';
import type { LinkedFile } from '../../binary/library-search';
import { readBinary } from '../../binary/read-binary';
import { searchPathOf } from '../../binary/search-path';
import type { Binary } from '../../data/binary';
import { flatten } from '../../data/links';
import type { PluginJob } from '../../data/probe';
import { defaultTimeoutSeconds } from '../../data/settings';
import type { LoadSettings } from '../../data/settings';
import type { Host, HostLibrary } from '../../runtimes/host';
import { profileOf, refusalOf } from '../../runtimes/identify';
import type { Diagnosed } from '../diagnose/diagnose';
import { sanitizersFor } from '../observe/sanitized-probe';
import { isUnloadable } from './read-library';

export interface LoadPlan {
  binary: Binary;
  job: PluginJob;
  host: Host;
  /** The real host, if there is one. */
  found?: HostLibrary;
  /** The plugin, and then its dependencies. */
  files: LinkedFile[];
  /** The sanitizer runtimes that the plugin was built for. */
  sanitizers: string[];
}

/**
 * macOS drops DYLD_LIBRARY_PATH for a hardened program, such as the editor, and no child searches
 * its host's folder. A loader does take a library that is already loaded for a dependency of its name.
 */
function beyondLoader(
  { dependencies }: DependencyTree,
  isBeyond: (file: string) => boolean,
): string[] {
  return flatten(dependencies)
    .flatMap(({ dependency: { path, foundBy, status } }) =>
      path && foundBy === 'search-path' && status !== 'host' && isBeyond(path) ? path : [],
    )
    .reverse();
}

/** Undefined when the library is not to be loaded. */
export function planLoad(
  { evidence, tree, found }: Diagnosed,
  settings: LoadSettings,
): LoadPlan | undefined {
  const { kind } = evidence.library;
  const { binary } = evidence.file;
  const profile = profileOf(kind);
  const { host, isHostLibrary, renamableEntry } = profile ?? {};
  const [plugin, ...dependencies] = tree?.files ?? [];
  if (!binary || !tree || !plugin || !host || refusalOf(profile, binary) || isUnloadable(evidence))
    return undefined;
  if (evidence.examination?.outlook) return undefined;

  const hostUsers = dependencies
    .filter(({ linkage }) => isHostLibrary && linkage.needed.some(isHostLibrary))
    .flatMap((file) => readBinary(file.path, () => false).binary ?? []);
  const job: PluginJob = {
    kind,
    seconds: settings.timeoutSeconds ?? defaultTimeoutSeconds,
    path: plugin.path,
    entry: (renamableEntry && settings.entry) ?? host.entry,
    standIns: evidence.examination?.standIns ?? host.standIns?.([binary, ...hostUsers]) ?? [],
    loadAhead: beyondLoader(
      tree,
      (file) => binary.format === 'mach-o' || dirname(file) === found?.folder,
    ),
    setup: host.setup?.(settings, found),
  };
  return {
    binary,
    job,
    host,
    found,
    files: tree.files,
    sanitizers: sanitizersFor(tree.files, searchPathOf(settings)),
  };
}
