// What a child needs in order to load a library, worked out from the files.
import type { LinkedFile } from '../binary/library-search';
import { readBinary } from '../binary/read-binary';
import type { Job } from '../model/probe';
import { defaultTimeoutSeconds } from '../model/settings';
import type { LoadSettings } from '../model/settings';
import { profileOf } from '../runtimes';
import type { Loading } from '../runtimes/profile';
import type { Diagnosed } from './diagnose/diagnose';
import { sanitizerFor } from './preloads';
import { searchPathOf } from './probe/environment';
import { isUnloadable } from './read-library';

export interface LoadPlan {
  job: Job;
  loading: Loading;
  /** The plugin, and then its dependencies. */
  files: LinkedFile[];
  /** The sanitizer runtime that the plugin was built for. */
  sanitizer?: string;
}

/** Undefined when the library is not to be loaded. */
export function planLoad(
  { evidence, tree }: Diagnosed,
  settings: LoadSettings,
): LoadPlan | undefined {
  const { kind } = evidence.library;
  const { binary } = evidence.file;
  const { loading, refusal, isHostLibrary } = profileOf(kind) ?? {};
  const [plugin, ...dependencies] = tree?.files ?? [];
  if (!binary || !tree || !plugin || !loading || refusal?.(binary) || isUnloadable(evidence))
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
