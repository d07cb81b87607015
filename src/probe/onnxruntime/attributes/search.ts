// Finds what one function of an operator asks for, and what it cannot do without.
import type { Attempt } from '../../../data/attribute-search';
import { isAccepted, namesIn, wasGiven } from './attempts';
import type { Searching, Tried } from './attempts';
import { repair, stringsFor, typesToTry } from './repair';
import type { Search } from './repair';
import { attributeTypes, changed, isTrait, usualValue, valuesOf } from './values';
import type { Plan, Value } from './values';

export type Verdict =
  /** `least` is the accepted attempt that was given the fewest attributes. */
  | { required: string[]; least: Tried }
  /** `isRepeat` if it refused what it had accepted before. */
  | { failure: Attempt; isRepeat?: boolean };

/** Flags and small enumerations: 1, 0 and 2. */
const variedIntegers = 3;

const withheld = (plan: Plan, names: string[]) =>
  changed(plan, ...names.map((name): [string, null] => [name, null]));

/** Values under which a kernel may ask for other attributes. */
function variations(name: string, search: Search): Value[] {
  if (isTrait(name)) return [];
  const [first, ...others] = search.attempts.lookedUp.has(name)
    ? new Set([...typesToTry(name, search), ...attributeTypes])
    : typesToTry(name, search);
  return [
    ...others.map((type) => usualValue(name, type)),
    ...(first === 'int' ? valuesOf(name, first).slice(0, variedIntegers) : []),
    ...(first === 'string' ? stringsFor(name, search.wordsNear(name), search) : []),
    ...(first && search.attempts.lookedUp.has(name) ? [usualValue(name, first)] : []),
  ];
}

/** Tries a change. If it is refused on a path that is new, the fault may lie with a value there. */
function* tryChange(from: Tried, name: string, value: Value | null, search: Search) {
  const { attempts } = search;
  const known = attempts.types.size;
  const tried = yield* attempts.of(changed(from.plan, [name, value]));
  if (!isAccepted(tried) && attempts.types.size > known)
    yield* repair(tried, namesIn(from), search);
}

/** Withholds and varies each attribute, in the first accepted attempt that asked for it. */
function* explore(search: Search): Searching<void> {
  const { attempts } = search;
  const explored = new Set<string>();
  // The list grows meanwhile.
  for (const from of attempts.accepted) {
    const names = namesIn(from).filter((name) => !isTrait(name) && !explored.has(name));
    for (const name of names) {
      explored.add(name);
      yield* tryChange(from, name, null, search);
    }
    for (const name of names) {
      const current = JSON.stringify(from.plan.get(name) ?? usualValue(name, 'int'));
      for (const value of variations(name, search))
        if (attempts.canAffordMore && JSON.stringify(value) !== current)
          yield* tryChange(from, name, value, search);
    }
  }
}

/** Few plans that between them have each accepted value of `names`. Every fault saved here saves stack. */
function variedPlans(base: Tried, names: string[], { attempts }: Search): Plan[] {
  const plans: Plan[] = [];
  for (const name of names) {
    const values = new Set(attempts.accepted.flatMap(({ plan }) => plan.get(name) ?? []));
    for (const [index, value] of [...values].entries())
      plans[index] = changed(plans[index] ?? base.plan, [name, value]);
  }
  return plans;
}

/** Whether any way was found to do without `name`, which may be needed only beside another attribute or value. */
function* isDispensable(name: string, base: Tried, search: Search): Searching<boolean> {
  const { attempts } = search;
  const isSpared = (each: string) => attempts.accepted.some((tried) => !wasGiven(tried, each));
  if (isSpared(name)) return true;

  // What it had not asked for by then cannot be why it failed.
  const refused = yield* attempts.of(withheld(base.plan, [name]));
  const others = namesIn(refused).filter((each) => each !== name && !isTrait(each));
  const plans = [
    withheld(base.plan, others.filter(isSpared)),
    ...variedPlans(base, others, search),
  ];
  for (const other of others) {
    const without = yield* attempts.of(withheld(base.plan, [other]));
    // Otherwise it fails for the lack of that one before it comes to this one.
    if (isAccepted(without) || namesIn(without).includes(name)) plans.push(without.plan);
  }

  for (const plan of plans)
    if (attempts.canAffordMore && isAccepted(yield* attempts.of(withheld(plan, [name]))))
      return true;
  return false;
}

/** A kernel that refuses every made-up value may yet do with none. */
function* withDefaults(refused: Tried, { attempts }: Search): Searching<Tried | undefined> {
  if (refused.outcome === 'hung' || attempts.unanswered) return undefined;
  const names = [...attempts.types.keys()].filter((name) => !isTrait(name));
  const tried = yield* attempts.of(withheld(refused.plan, names));
  return isAccepted(tried) ? tried : undefined;
}

const givenCount = ({ asks }: Tried) => asks.filter(({ isGiven }) => isGiven).length;

export function* searchAttributes(search: Search): Searching<Verdict> {
  const { attempts } = search;
  const first = yield* attempts.of(new Map());
  const base = isAccepted(first)
    ? first
    : ((yield* repair(first, [], search)) ?? (yield* withDefaults(first, search)));
  if (!base) return { failure: first };
  if (base.asks.length === 0) return { required: [], least: base };

  yield* explore(search);
  const names = namesIn(base).filter((name) => !isTrait(name));
  const required: string[] = [];
  for (const name of names) if (!(yield* isDispensable(name, base, search))) required.push(name);
  const optional = [...attempts.types.keys()].filter(
    (name) => !isTrait(name) && !required.includes(name),
  );
  if (attempts.canAffordMore) yield* attempts.of(withheld(base.plan, optional));

  // A kernel that can be created only once would seem to require everything.
  if (attempts.wasRefused) {
    const again = yield base.plan;
    if (!isAccepted(again)) return { failure: again, isRepeat: true };
  }
  return {
    required: required.filter((name) => attempts.accepted.every((each) => wasGiven(each, name))),
    least: attempts.accepted.reduce((a, b) => (givenCount(b) < givenCount(a) ? b : a)),
  };
}
