import type { RelatedPlace } from '../../data/finding';
import type { Site } from '../../data/incident';
import type { LibraryEvidence, LoadEvidence } from '../../data/library-evidence';
import type { Verdict } from '../rule';
import { aboutLoad, fairLoad } from '../verdicts/about-library';
import { at, relatedTo } from '../verdicts/about-run';
import { loaderComplaint } from '../verdicts/loader-text';
import { explain } from './explain';

/** What the compiler makes to construct static objects. Its own caller has no line of the user's. */
const staticObjects = /^(__static_initialization_and_destruction|__cxx_global_var_init)/;

function stackOf(site: Site | undefined): RelatedPlace[] {
  const stack = relatedTo(['It crashes', site]);
  const depth = site?.places.findIndex((place) => staticObjects.test(place.function ?? '')) ?? -1;
  const outermost = stack[depth];
  if (!outermost?.location.line) return stack;
  return [...stack.slice(0, depth), { ...outermost, message: '…called for this static object' }];
}

function ofEnding(evidence: LibraryEvidence, load: LoadEvidence): Verdict[] {
  const { ending, step, again, crash, crashedAt } = load;
  const site = crashedAt ?? crash?.site;
  const [place] = site?.places ?? [];
  // Without a line, a listing's crash stays on the library, whose key and fingerprint outlast a rebuild.
  const named = crashedAt ?? (place?.location.line ? site : undefined);
  const occasion = [
    step.doing,
    again ? ', in a second registration' : '',
    crash?.isOnNull ? ', on a null pointer' : '',
    at(named, ', at'),
  ];
  const predicate = explain(ending, occasion.join(''), evidence.library.output);
  if (!predicate) return [];

  const about = `${ending.by}:${step.doing}${again ? ':again' : ''}`;
  const advice = place && !place.location.line ? ' The line needs a build with -g.' : '';
  const verdict = aboutLoad(evidence, about, predicate + advice);
  const location = named?.places[0]?.location ?? verdict.location;
  const related = stackOf(site).filter((each) => each.location !== location);
  return [{ ...verdict, location, related }];
}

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
  return load ? ofEnding(evidence, load) : [];
}
