// What users stored with the release c7ee99b.
import { createHash } from 'node:crypto';
import { readFileSync, statSync } from 'node:fs';
import { fileURLToPath } from 'node:url';
import { expect, onTestFinished, test } from 'vitest';
import { createLibraryStore } from '../../src/editor/libraries/library-store';
import { recall, remember } from '../../src/editor/libraries/remembered';
import { resolveConfiguration, traceFiles } from '../../src/engine';
import { buildPlugin, crash, runsOf } from '../editor/support/plugin';
import { inspector } from '../support/inspect';

test('a saved trace opens whole', async () => {
  const file = fileURLToPath(new URL('../lifecycle/version-1.opvet-trace', import.meta.url));
  const saved = JSON.parse(readFileSync(file, 'utf8'));
  expect(saved.findings).not.toEqual([]);
  expect(await (await traceFiles()).readTrace(file)).toMatchObject(saved);
});

/** The stamp of a build under the default settings, as that release wrote it. */
function releasedStamp(file, rules) {
  const { ino, size, mtimeNs, ctimeNs } = statSync(file, { bigint: true });
  const settings = `{"searchPaths":[],"environment":{},"timeoutSeconds":30,"backendConfig":{},"folders":["/project"],"rules":${JSON.stringify(rules)}}`;
  return createHash('sha256')
    .update(`${ino}:${size}:${mtimeNs}:${ctimeNs}${settings}`)
    .digest('hex');
}

test.each([{}, { 'stale-reload': 'off' }])(
  'remembered libraries come back, and one that crashed does not run, under the severities %j',
  async (rules) => {
    const [sound, crashing] = [await buildPlugin(), await buildPlugin({ onRegister: crash })];
    const held = [
      { path: crashing.path, stamp: releasedStamp(crashing.path, rules), outcome: 'crashed' },
    ];
    const state = new Map([
      ['libraries', { version: 1, loaded: [sound.path, crashing.path], held }],
    ]);
    const storage = {
      get: (key) => state.get(key),
      update: async (key, value) => state.set(key, value),
    };

    for (const restart of [1, 2]) {
      const { memory, damaged } = await recall(storage);
      const store = createLibraryStore(
        {
          inspector,
          isTrusted: () => true,
          configurationFor: () => resolveConfiguration({ folders: ['/project'], rules }),
          applyPolicy: (findings) => findings,
          save: (latest) => remember(storage, latest),
          onResult() {},
          onError: expect.unreachable,
        },
        memory,
      );
      onTestFinished(store.dispose);
      await store.restore();
      expect({
        restart,
        damaged,
        sound: store.find(sound.path).inspection.library.status,
        crashing: store.find(crashing.path).paused,
        runs: runsOf(crashing),
      }).toEqual({ restart, damaged: false, sound: 'loaded', crashing: 'crashed', runs: 0 });
    }
  },
);
