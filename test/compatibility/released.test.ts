// Holds this build against what the release c7ee99b did. docs/testing.md says how that is recorded.
import { readFileSync, writeFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { root } from '../../scripts/paths.mjs';
import { buildProject, namesOf, resultOf } from './surface';

const record = new URL('c7ee99b.json', import.meta.url);
const { folder, commands } = await buildProject();

const checkout = process.env.OPVET_RECORD_RELEASE;
if (checkout) {
  const results = Object.fromEntries(
    Object.entries(commands).map(([title, args]) => [title, resultOf(checkout, folder, args)]),
  );
  writeFileSync(record, JSON.stringify({ names: namesOf(checkout), results }));
}
const released = JSON.parse(readFileSync(record, 'utf8'));

const lost = (before, now) => before.filter((each) => !now.includes(each));

test('every command, flag, setting and rule is still there', () => {
  expect(lost(released.names, namesOf(root))).toEqual([]);
});

test.each(Object.keys(released.results))(
  '%s: the exit status, the JSON fields and the SARIF fingerprints are kept',
  (title) => {
    const [before, now] = [released.results[title], resultOf(root, folder, commands[title])];
    expect(now.exit).toBe(before.exit);
    expect(lost(before.fields, now.fields)).toEqual([]);
    // A result may have further fingerprints, under other names.
    expect(now.fingerprints.filter((each) => each.includes('"opvet/v1"'))).toEqual(
      before.fingerprints,
    );
  },
);
