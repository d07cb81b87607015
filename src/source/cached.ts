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
