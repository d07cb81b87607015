import type { Inspection } from '../model/library';
import type { LoadSettings } from '../model/settings';
import { profileOf } from '../runtimes';
import { loadLibrary } from './load-library';
import { childEnvironment } from './probe/environment';
import { ProbePool } from './probe/pool';
import { inspectionOf, isUnloadable, readEvidence } from './read-library';

export interface Inspector {
  /**
   * Loads a library afresh and lists it. A bad plugin is a result. It throws an InputError when the
   * job cannot be tried, and the signal's reason when cancelled.
   */
  inspect(path: string, settings: LoadSettings, signal?: AbortSignal): Promise<Inspection>;
  /** Starts a child for the next load with these settings. */
  warmUp(settings: LoadSettings): void;
  /** Ends every child. */
  dispose(): void;
}

export interface InspectorOptions {
  /** Where probe.js is. */
  distFolder: string;
  /** Start a child for the next load after each one. */
  keepSpare?: boolean;
}

export function createInspector({ distFolder, keepSpare }: InspectorOptions): Inspector {
  const pool = new ProbePool(distFolder);
  const warmUp = (settings: LoadSettings) => pool.warmUp(childEnvironment(settings, []));

  async function inspect(
    path: string,
    settings: LoadSettings,
    signal?: AbortSignal,
  ): Promise<Inspection> {
    const evidence = await readEvidence(path, { byName: true, entry: settings.entry });
    const { library, file } = evidence;
    const loading = profileOf(library.kind)?.loading;
    if (!file.binary || !loading || 'refusal' in loading || isUnloadable(evidence)) {
      return inspectionOf(evidence, settings);
    }

    const job = {
      kind: library.kind,
      path: library.path,
      entry: (library.kind === 'ort-custom-ops' ? settings.entry : undefined) ?? loading.entry,
      standIns: loading.standIns?.(file.binary) ?? [],
    };
    const plugin = { path: library.path, linkage: file.binary };
    try {
      return inspectionOf(
        { ...evidence, ...(await loadLibrary({ pool, library, plugin, job, settings, signal })) },
        settings,
      );
    } finally {
      // Forking takes a few milliseconds, which the caller should not wait for.
      if (keepSpare) setImmediate(warmUp, settings);
    }
  }

  return { inspect, warmUp, dispose: () => pool.dispose() };
}
