interface Memory<Key, Value> {
  get(key: Key): Value | undefined;
  set(key: Key, value: Value): unknown;
}

/** The value kept for a key, which is worked out the first time that it is asked for. */
export function remembered<Key, Value>(
  memory: Memory<Key, Value>,
  key: Key,
  workOut: () => Value,
): Value {
  let value = memory.get(key);
  if (value === undefined) memory.set(key, (value = workOut()));
  return value;
}
