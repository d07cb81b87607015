// What a child needs in order to load a library, worked out from the files.
import path from 'node:path';
import { loadedWith } from '../binary/library-search';
import type { LinkedFile } from '../binary/library-search';
import { readBinary } from '../binary/read-binary';
import type { LibraryEvidence } from '../model/library-evidence';
import type { Job } from '../model/probe';
import { defaultTimeoutSeconds } from '../model/settings';
import type { LoadSettings } from '../model/settings';
import { profileOf } from '../runtimes';
import { searchPathOf } from './probe/environment';
import { isUnloadable } from './read-library';

export interface LoadPlan {
  job: Job;
  /** The plugin, and then its own dependencies. */
  files: LinkedFile[];
}

/** Every library links these, and none of them links a host. */
const toolchain = /^(ld-linux|lib(c|m|dl|rt|pthread|gcc_s|stdc\+\+)\.so)/;

/** `spelling` is how the user named the file. Undefined when the library is not to be loaded. */
export function planLoad(
  evidence: LibraryEvidence,
  spelling: string,
  settings: LoadSettings,
): LoadPlan | undefined {
  const { kind } = evidence.library;
  const { binary } = evidence.file;
  const loading = profileOf(kind)?.loading;
  if (!binary || !loading || 'refusal' in loading || isUnloadable(evidence)) return undefined;

  const plugin = { path: path.resolve(spelling), linkage: binary };
  const isHost = (name: string) => loading.isHostLibrary?.(name) ?? false;
  const files = loadedWith(
    plugin,
    searchPathOf(settings),
    (name) => toolchain.test(name) || isHost(name),
  );
  const hostUsers = files
    .slice(1)
    .filter(({ linkage }) => linkage.needed.some(isHost))
    .flatMap((file) => readBinary(file.path, () => false).binary ?? []);

  const job: Job = {
    kind,
    task: 'list',
    seconds: settings.timeoutSeconds ?? defaultTimeoutSeconds,
    path: plugin.path,
    entry: (kind === 'ort-custom-ops' ? settings.entry : undefined) ?? loading.entry,
    standIns: loading.standIns?.([binary, ...hostUsers]) ?? [],
  };
  return { job, files };
}
