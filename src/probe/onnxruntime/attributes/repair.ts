// Looks for values that a kernel accepts, after it has refused some.
import { isAccepted, namesIn } from './attempts';
import type { Attempts, Searching, Tried } from './attempts';
import { attributeTypes, changed, isTrait, usualValue, valuesOf } from './values';
import type { Value } from './values';
import { wordsIn } from './words';

export interface Search {
  attempts: Attempts;
  wordsNear: (name: string) => string[];
}

const mostWords = 24;

export function stringsFor(name: string, words: string[], { attempts }: Search): Value[] {
  return words
    .filter((word) => word !== name && !attempts.types.has(word))
    .slice(0, mostWords)
    .map((value) => ({ type: 'string', value }));
}

/** The types that a name may have. One that was only looked up may have any. */
export function typesToTry(name: string, { attempts }: Search) {
  const types = attempts.types.get(name) ?? [];
  return types.length > 0 ? types : attributeTypes;
}

function alternatives(name: string, { text = '' }: Tried, search: Search): (Value | null)[] {
  if (isTrait(name)) return valuesOf(name, 'int');
  const types = typesToTry(name, search);
  if (types === attributeTypes) return [...types.map((type) => usualValue(name, type)), null];
  const values = types.flatMap((type) => [
    ...(type === 'string' ? stringsFor(name, wordsIn(text), search) : []),
    ...(type === 'string' ? stringsFor(name, search.wordsNear(name), search) : []),
    ...valuesOf(name, type),
    // "size must be a multiple of 32" names a number that will do.
    ...(type === 'int' ? (text.match(/\b\d{1,6}\b/g) ?? []) : []).map((digits) => ({
      type,
      value: Number(digits),
    })),
  ]);
  return [null, ...values];
}

/** Tells one way to fail from another, whichever value the message repeats. */
function complaintOf({ outcome, text = '', asks }: Tried, values: unknown[]): string {
  const repeated = new Set(values.map(String));
  const words = (text.match(/[A-Za-z][\w-]*/g) ?? []).filter((word) => !repeated.has(word));
  return JSON.stringify([outcome, asks.map(({ name, type }) => [name, type]), words]);
}

function isNewComplaint(tried: Tried, before: Tried, name: string): boolean {
  const values = [tried, before].map(
    ({ plan }) => (plan.get(name) ?? usualValue(name, 'string')).value,
  );
  return complaintOf(tried, values) !== complaintOf(before, values);
}

/** The attribute that the message names, and then those that were asked for last. */
function suspectsOf(refused: Tried): string[] {
  const words = new Set(refused.text?.match(/\w+/g));
  const names = namesIn(refused).reverse();
  return [...names.filter((name) => words.has(name)), ...names.filter((name) => !words.has(name))];
}

/**
 * Changes one attribute at a time, and keeps a change after which the kernel asks for more or
 * complains of something else. `settled` names are left alone.
 */
export function* repair(
  refused: Tried,
  settled: string[],
  search: Search,
): Searching<Tried | undefined> {
  const { attempts } = search;
  const reach = namesIn(refused).length;
  const leads: [Tried, string][] = [];
  for (const name of suspectsOf(refused).filter((each) => !settled.includes(each))) {
    const ownLeads: Tried[] = [];
    for (const value of alternatives(name, refused, search)) {
      if (!attempts.canAffordMore) return undefined;
      const tried = yield* attempts.of(changed(refused.plan, [name, value]));
      if (isAccepted(tried)) return tried;
      const gain = namesIn(tried).length - reach;
      const repaired = gain > 0 && (yield* repair(tried, [...settled, name], search));
      if (repaired) return repaired;
      if (gain === 0 && [refused, ...ownLeads].every((old) => isNewComplaint(tried, old, name)))
        ownLeads.push(tried);
    }
    // A complaint that no longer names the attribute is the best sign that its value was right.
    for (const lead of ownLeads) {
      const isPast = refused.text?.includes(name) && lead.text && !lead.text.includes(name);
      const repaired = isPast && (yield* repair(lead, [...settled, name], search));
      if (repaired) return repaired;
      if (!isPast) leads.push([lead, name]);
    }
  }
  for (const [lead, name] of leads) {
    const repaired = yield* repair(lead, [...settled, name], search);
    if (repaired) return repaired;
  }
  return undefined;
}
