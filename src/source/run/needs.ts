// Notices a thing that ends while another needs it, and what becomes of that other.
import type { Outlived, Resource } from '../../data/source-facts';
import { isGlobal } from '../syntax/syntax';
import { locate, type Span } from '../syntax/text';
import { fixesFor } from './fixes';
import { type BrokenNeed, eventAt, type Run } from './run';
import { goTogether, placeOf, siteApart, siteOf } from './events';
import type { Ending, Event, Value } from './values';

export function addNeed(run: Run, dependent: Value, needed: Value): void {
  if (dependent.kind === 'constant' || needed.kind === 'constant') return;
  (dependent.needs ??= new Set()).add(needed);
  run.resources.add(dependent);
  run.changes++;
}

/** What a thing points into, with the operators of its domains. */
export function needsOf({ needs = new Set() }: Value): Value[] {
  return [...needs].flatMap((each) =>
    each.kind === 'domain' ? [each, ...(each.needs ?? [])] : each,
  );
}

export function endResource(run: Run, thing: Value, ending: Ending): void {
  thing.ended = ending;
  run.changes++;
  if (thing.kind !== 'options' && thing.kind !== 'domain')
    reportBrokenNeedsOf(run, thing, 'destroyed', ending);

  const living = [...run.resources].filter(({ ended }) => !ended);
  // Envs are references to one object, and so are handles of one library.
  const twin = living.find(
    (each) =>
      each.created &&
      each.kind === thing.kind &&
      (each.kind === 'env' || (each.kind === 'library' && each.value === thing.value)),
  );
  for (const dependent of living.filter((each) => needsOf(each).includes(thing))) {
    if (twin) addNeed(run, dependent, twin);
    else run.brokenNeeds.push({ needed: thing, dependent });
  }
  if (!twin) noteRegisteredUnload(run, thing, ending);
}

/** Reports the breaks of a thing that turns out to have a future. */
export function reportBrokenNeedsOf(
  run: Run,
  dependent: Value,
  outcome: Outlived['outcome'],
  at?: Event,
): void {
  for (const each of run.brokenNeeds)
    if (each.dependent === dependent) reportBrokenNeed(run, each, outcome, at);
}

export function noteUse(run: Run, thing: Value, span: Span): void {
  if (run.brokenNeeds.length > 0 && !thing.ended)
    reportBrokenNeedsOf(run, thing, 'used', eventAt(run, span));
}

export function reportBrokenNeed(
  run: Run,
  { needed, dependent }: BrokenNeed,
  outcome: Outlived['outcome'],
  at?: Event,
): void {
  const { ended } = needed;
  if (!ended || (at && !goTogether(ended, at))) return;
  if (ended.how === 'call' && dependent.created && !goTogether(ended, dependent.created)) return;
  // Under a condition of its own, with no session made, a release is most likely a giving up.
  const isGivingUp =
    ended.how === 'call' && ended.guesses.length > (needed.created?.guesses.length ?? 0);
  if (
    isGivingUp &&
    (outcome === 'leaked' || (outcome === 'escapes' && dependent.kind !== 'session'))
  )
    return;
  // The order of these members is checked on the class itself.
  const isMemberOrder =
    ended.how === 'member' && (needed.kind === 'env' || needed.kind === 'session');
  if (isMemberOrder && outcome === 'destroyed' && dependent.ended?.how === 'member') return;

  const variable = ended.holder?.variable;
  const byItself = ended.how === 'scope' || ended.how === 'exit';
  // With no caller in sight the trail starts at the class, and the destructor is what to change.
  const inDestructor = outcome === 'handed-out' ? ended.trail[1] : undefined;
  const site =
    inDestructor ?? (byItself ? siteOf(ended) : siteApart(ended, at ?? dependent.created));
  const outcomeSpan = at ? siteApart(at, ended).span : dependent.storedAt;
  const fact: Outlived = {
    kind: 'outlived',
    location: locate(site.span),
    resource: needed.kind as Resource,
    name: variable?.name,
    ending: ended.how,
    uncertain:
      run.exiting &&
      ended.how !== 'call' &&
      ended.how !== 'scope' &&
      !isOrderPlain(ended, dependent),
    createdAt: needed.created && placeOf(needed.created),
    endedAt: placeOf(ended),
    dependent: dependent.kind as Resource,
    dependentAt: dependent.created && locate(siteApart(dependent.created, ended).span),
    outcome,
    outcomeAt: outcomeSpan && locate(outcomeSpan),
    fixes: fixesFor(needed, ended, outcome === 'destroyed' ? at : undefined),
  };
  run.sightings.push({ fact, trail: ended.trail });
}

/** Members, and the globals of one file, die in an order that their declarations show. */
function isOrderPlain(ending: Ending, dependent: Value): boolean {
  const [first, second] = [ending.trail[0], dependent.ended?.trail[0]];
  if (first?.span === second?.span) return true;
  const [needed, other] = [ending.holder?.variable, dependent.ended?.holder?.variable];
  return isGlobal(needed) && isGlobal(other) && needed.unit === other.unit;
}

function noteRegisteredUnload(run: Run, { registered }: Value, ending: Ending): void {
  if (!registered || run.path.bailedOut || !goTogether(registered.at, ending)) return;
  // What another kind of registry keeps is not known, so only the unload at exit counts there.
  if (registered.registry !== 'mxnet' && !run.exiting) return;
  // At exit the trail starts at the static's declaration, and the destructor is what to change.
  const site = run.exiting ? (ending.trail[1] ?? siteOf(ending)) : siteApart(ending, registered.at);
  run.sightings.push({
    trail: ending.trail,
    fact: {
      kind: 'registered-unload',
      location: locate(site.span),
      registry: registered.registry,
      atExit: run.exiting,
      registeredAt: locate(siteApart(registered.at, ending).span),
      closedAt: placeOf(ending),
      fixes: [],
    },
  });
}
