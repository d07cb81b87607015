// The operators that a new build adds, removes and changes.
import { addition, removal } from '../../data/change';
import type { Alteration } from '../../data/change';
import { fullName, signatureOf } from '../../data/operator';
import type { Operator } from '../../data/operator';
import type { Comparer, Namesakes } from '../../runtimes/comparer';

type Named = Map<string, Namesakes>;

function groupedBy<T>(items: Iterable<T>, keyOf: (item: T) => string): Map<string, Namesakes<T>> {
  const groups = new Map<string, Namesakes<T>>();
  for (const item of items) {
    const key = keyOf(item);
    if (!groups.get(key)?.push(item)) groups.set(key, [item]);
  }
  return groups;
}

const onlyIn = (these: Named, those: Named) =>
  [...these].filter(([name]) => !those.has(name)).map(([, group]) => group);

/** What a renamed operator keeps: its name in another domain, or its signature in its own. */
const keepsakes = [
  ([{ name, label }]: Namesakes) => label ?? name,
  (group: Namesakes) => JSON.stringify([group[0].domain, group.map(signatureOf)]),
];

/** Gives the one added operator that a removed one seems to have become. */
function heirFinder(removed: Namesakes[], added: Namesakes[]) {
  const indexes = keepsakes.map((keyOf) => ({
    keyOf,
    gone: groupedBy(removed, keyOf),
    come: groupedBy(added, keyOf),
  }));
  return (group: Namesakes) =>
    indexes.flatMap(({ keyOf, gone, come }) => {
      const heirs = come.get(keyOf(group));
      return heirs?.length === 1 && gone.get(keyOf(group))?.length === 1
        ? fullName(heirs[0][0])
        : [];
    })[0];
}

const contentOf = (group: Namesakes) =>
  JSON.stringify(
    group.map(({ inputs, outputs, attributes, details }) => [inputs, outputs, attributes, details]),
  );

/** Overloads often change alike. */
const distinct = (alterations: Alteration[]) => [
  ...new Map(alterations.map((each) => [each.predicate, each])).values(),
];

export function* operatorAlterations(
  old: Operator[],
  latest: Operator[],
  comparer: Comparer,
): Generator<[string, Alteration]> {
  const [before, after] = [groupedBy(old, fullName), groupedBy(latest, fullName)];
  const added = onlyIn(after, before);
  const heirOf = heirFinder(onlyIn(before, after), added);
  for (const [name, had] of before) {
    const has = after.get(name);
    if (!has) {
      const heir = heirOf(had);
      const predicate = heir ? `was removed, or renamed to ${heir}.` : 'was removed.';
      yield [name, removal(predicate)];
    } else if (contentOf(had) !== contentOf(has))
      for (const alteration of distinct(comparer.operator?.(had, has) ?? []))
        yield [name, alteration];
  }
  for (const group of added) {
    const signatures = [...new Set(group.map(signatureOf))].filter(Boolean).join(' or ');
    const predicate = signatures ? `was added: ${signatures}.` : 'was added.';
    yield [fullName(group[0]), addition(predicate)];
  }
}
