// Notices an instance that ends while another needs it, and what becomes of that other.
import type { Outlived } from '../../data/source-facts';
import { memberNeeds } from '../apis/onnxruntime';
import { traitsOf } from '../apis/queries';
import { isGlobal } from '../syntax/syntax';
import { locate, type Span } from '../syntax/text';
import { type Ending, type Event, goTogether, placeOf, siteApart, siteOf } from './events';
import { type BrokenNeed, eventAt, follow, type Run } from './run';
import type { Instance, Library } from './values';

export function addNeed(
  run: Run,
  dependent: Instance | undefined,
  needed: Instance | undefined,
): void {
  if (dependent && needed) (follow(run, dependent).needs ??= new Set()).add(needed);
}

/** What an instance points into, with the needs that those pass on. */
export function needsOf({ needs = new Set() }: Instance): Instance[] {
  return [...needs].flatMap((each) =>
    traitsOf(each.resource).passesNeedsOn ? [each, ...(each.needs ?? [])] : each,
  );
}

export function endResource(run: Run, instance: Instance, ending: Ending): void {
  instance.ended = ending;
  run.changes++;
  if (!traitsOf(instance.resource).endsHarmlessly)
    reportBrokenNeedsOf(run, instance, 'destroyed', ending);

  const living = [...run.resources].filter(({ ended }) => !ended);
  const twin = living.find((each) => each.created && shareOneObject(each, instance));
  instance.outlivedBy = living.filter((each) => needsOf(each).includes(instance));
  for (const dependent of instance.outlivedBy) {
    if (twin) addNeed(run, dependent, twin);
    else run.brokenNeeds.push({ needed: instance, dependent });
  }
  if (!twin && instance.kind === 'library') noteRegisteredUnload(run, instance, ending);
}

/** The loader counts the handles of one library, as the runtime does those of a process-wide resource. */
function shareOneObject(first: Instance, second: Instance): boolean {
  if (first.resource !== second.resource) return false;
  if (first.kind === 'library' && second.kind === 'library') return first.path === second.path;
  return !!traitsOf(first.resource).processWide;
}

/** Reports the broken needs of an instance that turns out to have a future. */
export function reportBrokenNeedsOf(
  run: Run,
  dependent: Instance,
  outcome: Outlived['outcome'],
  at?: Event,
): void {
  for (const each of run.brokenNeeds)
    if (each.dependent === dependent) reportBrokenNeed(run, each, outcome, at);
}

export function noteUse(run: Run, instance: Instance, span: Span): void {
  if (run.brokenNeeds.length > 0 && !instance.ended)
    reportBrokenNeedsOf(run, instance, 'used', eventAt(run, span));
}

export function reportBrokenNeed(
  run: Run,
  { needed, dependent }: BrokenNeed,
  outcome: Outlived['outcome'],
  at?: Event,
): void {
  const { ended, resource } = needed;
  if (!ended || !resource || (at && !goTogether(ended, at))) return;
  if (ended.how === 'call' && dependent.created && !goTogether(ended, dependent.created)) return;
  // Under a condition of its own, with nothing long-lived made, a release is most likely a giving up.
  const isGivingUp =
    ended.how === 'call' && ended.guesses.length > (needed.created?.guesses.length ?? 0);
  if (
    isGivingUp &&
    (outcome === 'leaked' || (outcome === 'escapes' && !traitsOf(dependent.resource).longLived))
  )
    return;
  // The order of these members is checked on the class itself.
  const isMemberOrder =
    ended.how === 'member' && memberNeeds.some((row) => row.needed === resource);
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
    resource,
    name: variable?.name,
    ending: ended.how,
    uncertain:
      run.exiting &&
      ended.how !== 'call' &&
      ended.how !== 'scope' &&
      !isOrderPlain(ended, dependent),
    createdAt: needed.created && placeOf(needed.created),
    endedAt: placeOf(ended),
    dependent: dependent.resource ?? 'object',
    dependentAt: dependent.created && locate(siteApart(dependent.created, ended).span),
    outcome,
    outcomeAt: outcomeSpan && locate(outcomeSpan),
    fixes: [],
  };
  run.sightings.push({ fact, trail: ended.trail, needed });
}

/** Members, and the globals of one file, die in an order that their declarations show. */
function isOrderPlain(ending: Ending, dependent: Instance): boolean {
  const [first, second] = [ending.trail[0], dependent.ended?.trail[0]];
  if (first?.span === second?.span) return true;
  const [needed, other] = [ending.holder?.variable, dependent.ended?.holder?.variable];
  return isGlobal(needed) && isGlobal(other) && needed.unit === other.unit;
}

function noteRegisteredUnload(run: Run, { registered }: Library, ending: Ending): void {
  if (!registered || run.path.bailedOut || !goTogether(registered.at, ending)) return;
  // What another kind of registry keeps is not known, so only the unload at exit counts there.
  if (typeof registered.registry === 'string' && !run.exiting) return;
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
