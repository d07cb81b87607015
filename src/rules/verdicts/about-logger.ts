// The Env's logger data is freed. That is double-env's where the Env is shared, and else env-lifetime's.
import { totalOf } from '../../data/incident';
import type { IncidentOf } from '../../data/incident';
import type { RunEvidence, Verdict } from '../rule';
import { aboutRun, at, envNotes, envStory, thenCrashed } from './about-run';
import type { Note } from './about-run';

type FreedData = IncidentOf<'logger-data-freed'>;

export const isShared = ({ env }: FreedData) => totalOf(env.creates) > 1;

export function aboutFreedData(evidence: RunEvidence, incident: FreedData): Verdict {
  const { freedAt, givenAt, env, crash } = incident;
  const [why, advice] = isShared(incident)
    ? [
        ` ${envStory(env).slice(0, -1)} by then. A process has only one Env, which keeps the logger and data of the first create.`,
        'Create the Env in one place, with data that lives until its last release.',
      ]
    : ['', 'Keep the data until the Env is released.'];
  const message = `The data of the Env's logger${at(givenAt, ', given at')}${givenAt.places.length > 0 ? ',' : ''} is freed${at(freedAt)} while the Env still logs to it.${why}${thenCrashed(incident)} ${advice}`;
  const sites: Note[] = [
    ['The Env is given the data', givenAt],
    ['The data is freed', freedAt],
  ];
  // With one create, it is the free that comes too soon.
  if (!isShared(incident)) sites.reverse();
  return aboutRun(evidence, crash ? 'error' : 'warning', message, [...sites, ...envNotes(env)]);
}
