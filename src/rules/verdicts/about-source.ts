// How verdicts on source facts are placed and worded.
import type { Location, RelatedPlace, Severity } from '../../data/finding';
import type { Outlived, Resource, SourceFact } from '../../data/source-facts';
import type { Verdict } from '../rule';

export const nouns: Record<Resource | 'object', string> = {
  env: 'Env',
  session: 'session',
  options: 'options object',
  allocator: 'allocator',
  library: 'library',
  domain: 'domain',
  op: 'operator',
  object: 'object',
};

type Note = [message: string, location: Location | undefined];

function subjectOf(fact: SourceFact): string {
  if (fact.kind === 'outlived') return `${fact.resource}-before-${fact.dependent}`;
  if (fact.kind === 'dangling') return `dangling-${fact.borrowed}`;
  if (fact.kind === 'member-order') return `member-order:${fact.dependentName}`;
  if (fact.kind === 'missing-set-up') return fact.fault;
  return fact.kind === 'plugin-hook' ? fact.hook : fact.kind;
}

export function aboutFact(
  fact: SourceFact,
  severity: Severity,
  message: string,
  notes: Note[] = [],
): Verdict {
  const { location, fixes } = fact;
  const isElsewhere = (other: Location) =>
    other.path !== location.path ||
    other.line !== location.line ||
    other.column !== location.column;
  const related = notes.flatMap(([text, place]): RelatedPlace[] =>
    place && isElsewhere(place) ? [{ message: text, location: place }] : [],
  );
  return {
    about: subjectOf(fact),
    severity,
    message,
    location,
    related,
    ...(fixes.length > 0 && { fixes }),
  };
}

/** A verdict that tells what ends, what is left pointing into it, and then `advice`. */
export function aboutOutlived(fact: Outlived, severity: Severity, advice: string): Verdict {
  const { resource, name, ending, outcome } = fact;
  const [noun, dependent] = [nouns[resource], nouns[fact.dependent]];
  const verb = resource === 'library' ? 'closed' : ending === 'call' ? 'released' : 'destroyed';
  const when = {
    scope: name ? ' at the end of its block' : ' at the end of this statement',
    call: '',
    member: ' with its object',
    exit: ' at exit',
  }[ending];
  const future = {
    used: 'is used afterwards',
    escapes: 'lives on',
    leaked: 'has not been released',
    destroyed: fact.uncertain ? 'may be destroyed later' : 'is destroyed later',
    'handed-out': 'has been handed out and may still be alive',
  }[outcome];
  const subject = name ? `The ${noun} '${name}'` : `The ${noun}`;
  const message = `${subject} is ${verb}${when}, but the ${dependent} that needs it ${future}. ${advice}`;
  const happening = outcome === 'used' || outcome === 'destroyed' ? `is ${outcome}` : 'escapes';
  return aboutFact(fact, severity, message, [
    [`The ${noun} is ${resource === 'library' ? 'loaded' : 'created'} here`, fact.createdAt],
    [`The ${dependent} is created here`, fact.dependentAt],
    [`The ${noun} is ${verb} here`, fact.endedAt],
    [`The ${dependent} ${happening} here`, fact.outcomeAt],
  ]);
}
