import { expect, test } from 'vitest';
import { raw } from '../../src/probe/native';
import { blockOf } from '../../src/probe/torch/imports';

const dispatcher = { keyName: (key) => `key ${key}` };
const places = { of: (path, line) => ({ path, line }) };

test.each([
  ['St8optional', 0x01_0030n, 'key 48'],
  ['St8optional', 0x00_0030n, undefined],
  ['N3c108optional', 0x0030_0001n, 'key 48'],
  ['N3c108optional', 0x0030_0000n, undefined],
])("a block's key is read from a %s of %s", (optional, word, key) => {
  const [string, text] = [raw.allocate(8), raw.allocate(8)];
  raw.writePointer(string, text);
  raw.writePointer(text, 0n);
  const values = [0n, 1n, string, word, text, 7n];
  expect(blockOf(`_ZN5torch7LibraryC1E${optional}`, values, places, dispatcher).key).toBe(key);
});
