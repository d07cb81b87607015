// Many loads, many libraries, and builds that change under a load.
import { execFile } from 'node:child_process';
import { randomUUID } from 'node:crypto';
import fs from 'node:fs';
import path from 'node:path';
import { promisify } from 'node:util';
import { afterEach, describe, expect, test, vi } from 'vitest';
import { createLibraryStore } from '../../src/editor/libraries/library-store';
import { discoverLibraries, resolveConfiguration } from '../../src/engine';
import { mostChildren } from '../../src/engine/queue';
import { cli } from '../support/cli';
import { inspect, inspector, names } from '../support/inspect';
import { ortPlugin } from '../support/plugins';
import { processesMarked, soon } from '../support/processes';
import { scratchFolder } from '../support/scratch';

const stores = [];
afterEach(() => {
  vi.unstubAllEnvs();
  for (const store of stores.splice(0)) store.dispose();
});

function openStore(parts = {}) {
  const results = [];
  const store = createLibraryStore(
    {
      inspector,
      isTrusted: () => true,
      configurationFor: () => resolveConfiguration({ timeoutSeconds: 600 }),
      applyPolicy: (findings) => findings,
      save() {},
      onResult: (entry) => results.push(entry.paused ?? entry.inspection?.library.status),
      onError: (error) => results.push(error),
      pollMilliseconds: 200,
      ...parts,
    },
    { loaded: [], held: [] },
  );
  stores.push(store);
  return { store, results };
}

const opvet = (args) =>
  promisify(execFile)(process.execPath, [cli, ...args], { cwd: scratchFolder() }).catch(
    (failure) => failure,
  );

function copies(plugin, count) {
  const bytes = fs.readFileSync(plugin);
  const files = Array.from({ length: count }, (_, index) => [`part${index}/libops.so`, bytes]);
  return scratchFolder(Object.fromEntries(files));
}

/** A plugin that notes its start in a folder, and waits until `open` is called to run `body`. */
async function gated(body = 'ADD(new_op("Old"));') {
  const [arrivals, gate] = [scratchFolder(), path.join(scratchFolder(), 'open')];
  const plugin = await ortPlugin(`char note[] = "${arrivals}/XXXXXX"; close(mkstemp(note));
    while (access("${gate}", F_OK)) usleep(10000); ${body}`);
  return {
    plugin,
    started: () => fs.readdirSync(arrivals).length,
    open: () => fs.writeFileSync(gate, ''),
  };
}

test('good, crashing and hanging loads leave no process, file or descriptor', async () => {
  const litter =
    'fclose(fopen("litter", "w")); if (!fork()) { setsid(); closefrom(0); sleep(300); }';
  const [good, crashing, hanging] = await Promise.all(
    ['ADD(new_op("A"));', 'abort();', 'sleep(300);'].map((body) => ortPlugin(litter + body)),
  );
  const [temporary, environment] = [scratchFolder(), { MARK: randomUUID() }];
  vi.stubEnv('TMPDIR', temporary);
  const descriptors = () => fs.readdirSync('/proc/self/fd').length;
  await inspect(good, { environment });
  const before = descriptors();

  const jobs = [
    ...Array(2).fill([hanging, 'timed-out', 8]),
    ...Array(19)
      .fill([
        [good, 'loaded'],
        [crashing, 'crashed'],
      ])
      .flat(),
  ];
  const results = await Promise.all(
    jobs.map(([file, , timeoutSeconds]) => inspect(file, { environment, timeoutSeconds })),
  );
  expect(results.map(({ library }) => library.status)).toEqual(jobs.map(([, status]) => status));
  expect(fs.readdirSync(temporary)).toEqual([]);
  await soon(() => processesMarked(environment.MARK)).toEqual([]);
  await soon(descriptors).toBeLessThanOrEqual(before);
});

describe('200 libraries', () => {
  test('are read and run a few at a time in the editor, and all can be cancelled', async () => {
    const { plugin, started } = await gated();
    let [busy, busiest] = [0, 0];
    const counted = {
      ...inspector,
      inspect(...args) {
        busiest = Math.max(busiest, ++busy);
        return inspector.inspect(...args).finally(() => busy--);
      },
    };
    const { store, results } = openStore({ inspector: counted });
    store.offer(await discoverLibraries(copies(plugin, 200)));
    const loads = store.entries().map((entry) => store.load(entry.path));
    await soon(started).toBe(mostChildren);

    store.cancel();
    await Promise.all(loads);
    expect([busiest, started()]).toEqual([mostChildren, mostChildren]);
    expect(results).toEqual(Array(200).fill('cancelled'));
  });

  test('are run a few at a time by the command, which stops at once when told to', async () => {
    const { plugin, started } = await gated();
    const command = execFile(process.execPath, [cli, 'inspect', copies(plugin, 200)]);
    let complaints = '';
    command.stderr.on('data', (text) => (complaints += text));
    await soon(started).toBe(mostChildren);
    command.kill('SIGTERM');
    await soon(() => command.signalCode).toBe('SIGTERM');
    expect([started(), complaints]).toEqual([mostChildren, '']);
  });

  test('are still found when a build deletes some during the search', async () => {
    const home = copies(await ortPlugin(), 200);
    let turn = 0;
    // Each turn of the event loop takes another, which falls in every stage of the search.
    function removeOne() {
      if (++turn % 5 === 0) fs.rmSync(path.join(home, `part${200 - turn / 5}/libops.so`));
      if (turn < 500) setImmediate(removeOne);
    }
    const search = discoverLibraries(home);
    removeOne();
    expect((await search).length).toBeGreaterThanOrEqual(100);
    await soon(() => turn).toBe(500);
  });
});

describe('in mid-load', () => {
  /** Writing over a mapped file changes the code that is running. */
  async function rebuild(file) {
    const next = await ortPlugin('ADD(new_op("New"));', { flags: ['-O2'] });
    fs.writeFileSync(file, fs.readFileSync(next));
  }

  test('the command gives the new build of a rebuilt library', async () => {
    const { plugin, started, open } = await gated();
    const running = opvet(['inspect', '--format=json', plugin]);
    await soon(started).toBe(1);
    await rebuild(plugin);
    open();
    const { libraries, findings } = JSON.parse((await running).stdout);
    expect([names(libraries[0].operators), findings]).toEqual([['New'], []]);
  });

  test.each(['inspect', 'check'])('%s says that a library was deleted', async (command) => {
    const { plugin, started, open } = await gated();
    const running = opvet([command, plugin]);
    await soon(started).toBe(1);
    fs.rmSync(plugin);
    open();
    expect(await running).toMatchObject({
      code: 2,
      stdout: '',
      stderr: expect.stringContaining('was deleted while it was being loaded'),
    });
  });

  test('the editor never shows a rebuilt library as crashed', async () => {
    const { plugin, started, open } = await gated();
    const { store, results } = openStore();
    void store.load(plugin);
    await soon(started).toBe(1);
    await rebuild(plugin);
    open();
    await soon(() => results.at(-1)).toBe('loaded');
    expect(names(store.find(plugin).inspection.library.operators)).toEqual(['New']);
    expect(results).not.toContain('crashed');
  });

  test('the editor shows a deleted library as missing', async () => {
    const { plugin, started, open } = await gated();
    const { store } = openStore({ pollMilliseconds: 600_000 });
    const loading = store.load(plugin);
    await soon(started).toBe(1);
    fs.rmSync(plugin);
    open();
    expect(await loading).toMatchObject({ paused: 'missing' });
  });
});
