interface Cache<Key, Value> {
  get(key: Key): Value | undefined;
  set(key: Key, value: Value): unknown;
}

/** The value kept for a key, which is worked out the first time that it is asked for. */
export function cached<Key, Value>(
  cache: Cache<Key, Value>,
  key: Key,
  compute: () => Value,
): Value {
  let value = cache.get(key);
  if (value === undefined) cache.set(key, (value = compute()));
  return value;
}

/** A function that is worked out once for each object, and kept for as long as that lives. */
export function once<Key extends object, Value>(compute: (key: Key) => Value): (key: Key) => Value {
  const known = new WeakMap<Key, Value>();
  return (key) => cached(known, key, () => compute(key));
}

export function byName<Item extends { name: string }>(items: Item[]): Map<string, Item[]> {
  const groups = new Map<string, Item[]>();
  for (const item of items) cached(groups, item.name, () => []).push(item);
  return groups;
}
