// Many runs see the same bug. This boils their facts down to one.
import { isDeepStrictEqual } from 'node:util';
import type { Fix, Location } from '../../data/finding';
import type { SourceFact } from '../../data/source-facts';

/** A fact, with the deeper places at which another run may report the same bug. */
export interface TracedFact {
  fact: SourceFact;
  deeper: string[];
  /** Its path threw or exited, and so says nothing against a fix that others offer. */
  isCutShort?: boolean;
}

export function placeKey({ path, line, column }: Location): string {
  return [path, line, column].join(':');
}

/** One fact for each bug, at the innermost place where it shows. */
export function distinctFacts(traced: TracedFact[]): SourceFact[] {
  const merged = mergePlaces(traced);
  const weights = new Map(
    merged.map(({ fact }) => [fact.kind + placeKey(fact.location), weightOf(fact)]),
  );
  return merged
    .filter(
      ({ fact, deeper }) =>
        !deeper.some((place) => (weights.get(fact.kind + place) ?? -1) >= weightOf(fact)),
    )
    .map(({ fact }) => fact);
}

export function mergePlaces(traced: TracedFact[]): TracedFact[] {
  const byPlace = new Map<string, TracedFact>();
  for (const next of traced) {
    const key = [
      next.fact.kind,
      placeKey(next.fact.location),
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
  const fact = { ...worse.fact, fixes: agreedFixes(first, second) };
  const merged = { ...worse, fact, isCutShort: first.isCutShort && second.isCutShort };
  if (fact.kind === 'env-overlap' && other.fact.kind === 'env-overlap') {
    const earlier = new Map(
      [...fact.earlier, ...other.fact.earlier].map((place) => [placeKey(place), place]),
    );
    return { ...merged, fact: { ...fact, earlier: [...earlier.values()] } };
  }
  return merged;
}

/** A fix must be right on every path that shows the bug. */
function agreedFixes(first: TracedFact, second: TracedFact): Fix[] {
  if (first.isCutShort !== second.isCutShort) return (first.isCutShort ? second : first).fact.fixes;
  return first.fact.fixes.filter((fix) =>
    second.fact.fixes.some((each) => isDeepStrictEqual(each, fix)),
  );
}

/** Of two facts about one place, the heavier shows the worse harm. */
function weightOf(fact: SourceFact): number {
  if (fact.kind === 'env-overlap') return 4 * Number(fact.unmatched) + fact.ignored.length;
  if (fact.kind === 'dangling')
    return ['kept', 'destroyed', 'returned', 'used'].indexOf(fact.outcome);
  if (fact.kind === 'missing-set-up') return Number(!fact.dependsOnCaller);
  if (fact.kind === 'dead-logger-data') return 2 * Number(fact.isShared) + Number(!!fact.usedAt);
  if (fact.kind !== 'outlived') return 0;
  return ['leaked', 'handed-out', 'destroyed', 'escapes', 'used'].indexOf(fact.outcome);
}
