import type { SourceFact } from '../../model/source-facts';
import { entryFacts } from '../checks/entry-points';
import { memberOrderFacts } from '../checks/member-order';
import { pluginHookFacts } from '../checks/plugin-hooks';
import { threadStateFacts } from '../checks/thread-state';
import type { Program } from '../lookup/program';
import type { Unit } from '../syntax/syntax';
import { keyOf, lifetimeFacts, type TracedFact } from './lifetime-facts';

const checks = [memberOrderFacts, pluginHookFacts, threadStateFacts, entryFacts];

/** What one file's code shows. Some of it may lie in the files that it calls into. */
export function unitFacts(program: Program, unit: Unit): TracedFact[] {
  // Any change to an included file may bear on this one.
  program.visibleUnits(unit);
  const declared = checks.flatMap((check): SourceFact[] => check(program, unit));
  return mergePlaces([
    ...lifetimeFacts(program, unit),
    ...declared.map((fact) => ({ fact, deeper: [] })),
  ]);
}

/** One fact for each bug, at the innermost place where it shows. */
export function distinctFacts(traced: TracedFact[]): SourceFact[] {
  const merged = mergePlaces(traced);
  const weights = new Map(
    merged.map(({ fact }) => [fact.kind + keyOf(fact.location), weightOf(fact)]),
  );
  return merged
    .filter(
      ({ fact, deeper }) =>
        !deeper.some((place) => (weights.get(fact.kind + place) ?? -1) >= weightOf(fact)),
    )
    .map(({ fact }) => fact);
}

function mergePlaces(traced: TracedFact[]): TracedFact[] {
  const byPlace = new Map<string, TracedFact>();
  for (const next of traced) {
    const key = [
      next.fact.kind,
      keyOf(next.fact.location),
      'resource' in next.fact && next.fact.resource,
    ].join();
    const known = byPlace.get(key);
    byPlace.set(key, known ? merge(known, next) : next);
  }
  return [...byPlace.values()];
}

function merge(first: TracedFact, second: TracedFact): TracedFact {
  const [worse, other] =
    weightOf(second.fact) > weightOf(first.fact) ? [second, first] : [first, second];
  const { fact } = worse;
  if (fact.kind === 'env-overlap' && other.fact.kind === 'env-overlap') {
    const earlier = new Map(
      [...fact.earlier, ...other.fact.earlier].map((place) => [keyOf(place), place]),
    );
    return { ...worse, fact: { ...fact, earlier: [...earlier.values()] } };
  }
  // A use shows the harm, but only the later release shows where a call should move to.
  const fixes = new Map([...other.fact.fixes, ...fact.fixes].map((fix) => [fix.title, fix]));
  return { ...worse, fact: { ...fact, fixes: [...fixes.values()] } };
}

function weightOf(fact: SourceFact): number {
  if (fact.kind === 'env-overlap') return 4 * Number(fact.unmatched) + fact.ignored.length;
  if (fact.kind !== 'outlived') return 0;
  return ['leaked', 'handed-out', 'destroyed', 'escapes', 'used'].indexOf(fact.outcome);
}
