import type { LibraryEvidence } from '../../data/library-evidence';
import type { Verdict } from '../rule';
import { aboutLoad, fairLoad } from '../verdicts/about-library';
import { at } from '../verdicts/about-run';
import { loaderComplaint } from '../verdicts/loader-text';
import { explain } from './explain';

export function inLoad(evidence: LibraryEvidence): Verdict[] {
  const complaint = loaderComplaint(evidence);
  if (complaint?.about === 'constructors')
    return [
      aboutLoad(
        evidence,
        'constructors',
        `crashed or failed in DllMain or its load-time constructors: ${complaint.text}.`,
      ),
    ];
  const load = complaint ? undefined : fairLoad(evidence);
  const doing = `${load?.step.doing ?? ''}${load?.again ? ', in a second registration' : ''}${at(load?.crashedAt, ', at')}`;
  const predicate = load && explain(load.ending, doing, evidence.library.output);
  if (!predicate) return [];
  const about = `${load.ending.by}:${load.step.doing}${load.again ? ':again' : ''}`;
  const verdict = aboutLoad(evidence, about, predicate);
  return [{ ...verdict, location: load.crashedAt?.places[0]?.location ?? verdict.location }];
}
