// Finds the user's lines in the stack that a child journalled as it crashed.
import type { Site } from '../../data/incident';
import type { LoadCrash } from '../../data/library-evidence';
import { lookUpPlaces } from '../observe/places';
import type { Outcome } from '../probe/child';
import { ofType } from './listing';

/** Looking up lines starts a program, so it is left out for a crash that is no finding about loading. */
function isInLoad({ records, ending }: Outcome): boolean {
  return (
    ending.by === 'signal' &&
    !records.some(({ type }) => type === 'listed' || type === 'run-stage') &&
    ofType(records, 'step').at(-1)?.step.optionalFor === undefined
  );
}

export async function placeCrash(outcome: Outcome): Promise<LoadCrash | undefined> {
  const signal = ofType(outcome.records, 'run-signal').at(-1)?.signal;
  if (!signal || !isInLoad(outcome)) return undefined;
  const site: Site = { frames: signal.frames, places: [] };
  return { site, isOnNull: signal.cause === 'null', caveat: await lookUpPlaces([site]) };
}
