import type { Inspection } from '../model/library';
import type { LoadSettings } from '../model/settings';
import { loadLibrary } from './load-library';
import { planLoad } from './load-plan';
import { childEnvironment } from './probe/environment';
import { ProbePool } from './probe/pool';
import { inspectionOf, readEvidence } from './read-library';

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
    const plan = planLoad(evidence, path, settings);
    if (!plan) return inspectionOf(evidence, settings);
    try {
      const listing = await loadLibrary({
        ...plan,
        pool,
        library: evidence.library,
        settings,
        signal,
      });
      return inspectionOf({ ...evidence, ...listing }, settings);
    } finally {
      // Forking takes a few milliseconds, which the caller should not wait for.
      if (keepSpare) setImmediate(warmUp, settings);
    }
  }

  return { inspect, warmUp, dispose: () => pool.dispose() };
}
