import fc from 'fast-check';
import { expect, test } from 'vitest';
import { recall, remember, setAsideKey } from '../../src/editor/libraries/remembered';

function storeWith(stored) {
  const values = new Map([['libraries', stored]]);
  return { get: (key) => values.get(key), update: async (key, value) => values.set(key, value) };
}

const memory = { loaded: ['/a.so'], held: [{ path: '/a.so', stamp: '1', outcome: 'crashed' }] };

test('a new workspace remembers nothing', async () => {
  expect(await recall(storeWith())).toEqual({ memory: { loaded: [], held: [] }, damaged: false });
});

test('what was stored comes back', async () => {
  const store = storeWith();
  await remember(store, memory);
  expect(await recall(store)).toEqual({ memory, damaged: false });
  expect(store.get(setAsideKey)).toBeUndefined();
});

test.each([
  ['damaged items', { version: 1, loaded: [7, '/a.so', '', 'a\0'], held: [null, ...memory.held] }],
  ['a later version', { version: 2, ...memory, models: ['/m.onnx'] }],
])('with %s, the readable part is used and the whole is set aside once', async (_, stored) => {
  const store = storeWith(stored);
  expect(await recall(store)).toEqual({ memory, damaged: true });
  expect(await recall(store)).toEqual({ memory, damaged: false });
  expect(store.get(setAsideKey)).toEqual([stored]);
});

test('no stored value breaks the start or is lost', async () => {
  const value = fc.jsonValue().filter((each) => each !== null);
  await fc.assert(
    fc.asyncProperty(value, value, async (first, second) => {
      const store = storeWith(first);
      await recall(store);
      await store.update('libraries', second);
      await recall(store);
      expect(store.get(setAsideKey)).toEqual([first, second]);
    }),
  );
});
