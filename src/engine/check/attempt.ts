// One child of one check.
import { readLedger } from '../../lifecycle/ledger';
import type { Incident, Site } from '../../data/incident';
import type { Job } from '../../data/probe';
import { runChild } from '../load/load-library';
import type { Load } from '../load/load-library';
import { blindnessNotes, NoObserver, withObserver } from '../observe/observer';
import { isProbeCall } from '../observe/places';
import type { Outcome } from '../probe/child';
import type { Runtime } from '../load/runtime-search';

export interface Attempt {
  outcome: Outcome;
  incidents: Incident[];
  /** What the observer could not have seen. */
  caveat?: string;
}

export interface AttemptOptions {
  distFolder: string;
  job: Partial<Job>;
  runtime: Runtime | undefined;
  observed: boolean;
}

const isOurs = ({ frames: [caller] }: Site) => caller !== undefined && isProbeCall(caller);

/** What any host of that kind does is not the plugin's fault. */
function isPluginsDoing(incident: Incident): boolean {
  return !(
    incident.kind === 'dangling' &&
    incident.holds === 'registry' &&
    isOurs(incident.givenAt)
  );
}

export async function attempt(
  base: Load,
  { distFolder, job, runtime, observed }: AttemptOptions,
): Promise<Attempt> {
  const load = { ...base, job: { ...base.job, ...job } };
  if (!observed) return { outcome: await runChild(load, runtime), incidents: [] };

  return withObserver(distFolder, true, async (observation) => {
    const outcome = await runChild(load, runtime, observation);
    const ledger = await readLedger(observation.journal, { isOurs, signal: load.signal });
    if (!ledger.wasObserved)
      throw new NoObserver(
        'The observer did not start in the probe. This system may forbid LD_PRELOAD.',
      );
    if (ledger.blindness.includes('lost-events'))
      throw new NoObserver(
        'The observer could not write its whole journal. The temporary folder may be full.',
      );
    const caveat = ledger.blindness.includes('other-allocator')
      ? blindnessNotes['other-allocator']
      : undefined;
    return { outcome, incidents: ledger.incidents.filter(isPluginsDoing), caveat };
  });
}
