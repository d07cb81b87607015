// One child of one check.
import type { Incident } from '../../data/incident';
import { readLedger } from '../../lifecycle/ledger';
import { mayMatter } from '../../rules/incidents';
import { runChild } from '../load/load-library';
import type { ChildJob, Load } from '../load/load-library';
import { withFileFacts } from '../observe/incidents';
import { blindnessNotes, heapObservation, NoObserver, withObserver } from '../observe/observer';
import { isCalledByProbe } from '../observe/places';
import type { Outcome } from '../probe/child';

export interface Attempt {
  outcome: Outcome;
  /** Those that may matter, without their source lines as yet. */
  incidents: Incident[];
  /** What the observer could not have seen. */
  caveat?: string;
}

export async function attempt(load: Load, child: ChildJob, isObserved: boolean): Promise<Attempt> {
  if (!isObserved) {
    const observation = child.task.task === 'memory' ? heapObservation() : undefined;
    return { outcome: await runChild(load, child, observation), incidents: [] };
  }

  return withObserver(true, async (observation) => {
    const outcome = await runChild(load, child, observation);
    const options = { isOurs: isCalledByProbe, signal: load.signal };
    const ledger = await readLedger(observation.journal, options);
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
    return { outcome, incidents: ledger.incidents.map(withFileFacts).filter(mayMatter), caveat };
  });
}
