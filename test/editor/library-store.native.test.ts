import fs from 'node:fs';
import path from 'node:path';
import { afterAll, afterEach, beforeAll, describe, expect, test } from 'vitest';
import { createChecker } from '../../src/editor/checks/checker';
import { settling } from '../../src/editor/libraries/rebuild-watch';
import { createLibraryStore } from '../../src/editor/libraries/library-store';
import { recall } from '../../src/editor/libraries/remembered';
import {
  applyPolicy,
  createInspector,
  discoverLibraries,
  policyOnDisk,
  resolveConfiguration,
} from '../../src/engine';
import { compileLibrary } from '../support/compile';
import { ortPlugin } from '../support/plugins';
import { scratchFolder } from '../support/scratch';
import { buildPlugin, crash, hang, runsOf } from './support/plugin';
import { eventually } from './support/workbench';

const inspector = createInspector();
const stores = [];
let first, second;

beforeAll(async () => {
  first = (await buildPlugin({ operator: 'First' })).path;
  second = (await buildPlugin({ operator: 'Second' })).path;
});
afterEach(() => stores.splice(0).forEach((store) => store.dispose()));
afterAll(() => inspector.dispose());

/** A window: a store with its trust and its stored state. */
async function open(
  memory = { loaded: [], held: [] },
  trusted = true,
  settings = { timeoutSeconds: 600 },
) {
  const window = { memory, trusted, settings };
  window.store = createLibraryStore(
    {
      inspector,
      isTrusted: () => window.trusted,
      configurationFor: () => resolveConfiguration(window.settings),
      applyPolicy: (findings) =>
        applyPolicy(
          findings,
          policyOnDisk(() => window.settings.rules ?? {}),
        ),
      save: (latest) => (window.memory = latest),
      onResult() {},
      onError(error) {
        throw error;
      },
      pollMilliseconds: 20,
    },
    memory,
  );
  window.states = () =>
    window.store.entries().map(({ loading, paused, inspection }) => {
      if (loading || paused) return loading ? 'loading' : `paused: ${paused}`;
      return inspection.library.operators[0]?.name ?? inspection.library.status;
    });
  stores.push(window.store);
  await window.store.restore();
  return window;
}

/** A window with the first build loaded from a build folder. */
async function loaded() {
  const file = path.join(
    scratchFolder({ 'build/libops.so': fs.readFileSync(first) }),
    'build/libops.so',
  );
  const window = await open();
  await window.store.load(file);
  expect(window.states()).toEqual(['First']);
  return Object.assign(window, { file });
}

describe('a rebuild is picked up', () => {
  test.each([
    ['in place', (file) => fs.writeFileSync(file, fs.readFileSync(second))],
    [
      'by rename',
      (file) => {
        fs.copyFileSync(second, `${file}.tmp`);
        fs.renameSync(`${file}.tmp`, file);
      },
    ],
  ])('%s', async (_, rebuild) => {
    const { file, states } = await loaded();
    rebuild(file);
    await eventually(states).toEqual(['Second']);
  });

  test('after its folder was removed, and the editor restarted', async () => {
    const window = await loaded();
    fs.rmSync(path.dirname(window.file), { recursive: true });
    await eventually(window.states).toEqual(['paused: missing']);
    const restarted = await open(window.memory);
    expect(restarted.states()).toEqual(['paused: missing']);

    fs.cpSync(second, window.file);
    await eventually(window.states).toEqual(['Second']);
    await eventually(restarted.states).toEqual(['Second']);
  });

  test('after a file that stayed half written', async () => {
    const { file, states } = await loaded();
    const bytes = fs.readFileSync(second);
    fs.writeFileSync(file, bytes.subarray(0, 4096));
    await eventually(states).toEqual(['failed']);
    fs.appendFileSync(file, bytes.subarray(4096));
    await eventually(states).toEqual(['Second']);
  });

  test('through a link that is pointed elsewhere', async () => {
    const link = path.join(scratchFolder(), 'libops.so');
    fs.symlinkSync(first, link);
    const { store, states } = await open();
    await store.load(link);
    fs.rmSync(link);
    fs.symlinkSync(second, link);
    await eventually(states).toEqual(['Second']);
    expect(store.entries()[0].path).toBe(second);
  });
});

test.each([
  ['a whole file, once it has stopped changing', 'bcdddd', true, [3]],
  ['a partial file, after a long wait', 'b'.repeat(12), false, [10]],
  ['nothing, when the file is as before', 'baaa', true, []],
])('polling reports %s', async (_, stamps, whole, expected) => {
  const step = settling('a');
  const reports = [];
  for (const [poll, stamp] of [...stamps].entries())
    if (await step(stamp, async () => whole)) reports.push(poll);
  expect(reports).toEqual(expected);
});

test('two spellings are one entry, and each load registers afresh', async () => {
  const plugin = await buildPlugin();
  const link = path.join(scratchFolder(), 'link.so');
  fs.symlinkSync(plugin.path, link);
  const window = await open();
  await window.store.load(plugin.path);
  await window.store.load(link);
  expect([window.states().length, runsOf(plugin)]).toEqual([1, 2]);

  await open(window.memory);
  expect(runsOf(plugin)).toBe(3);
  window.store.unload(plugin.path);
  expect([window.states(), window.memory.loaded]).toEqual([[], []]);
});

test('a path with no file is an error, and is not remembered', async () => {
  const window = await open();
  await expect(window.store.load('/no/such.so')).rejects.toThrow('There is no file at /no/such.so');
  expect(window.memory.loaded).toEqual([]);
});

test('a build that crashed runs again only when asked or rebuilt', async () => {
  const plugin = await buildPlugin({ onRegister: crash });
  const window = await open();
  await window.store.load(plugin.path);
  expect(window.states()).toEqual(['crashed']);

  const third = await open((await open(window.memory)).memory);
  expect([third.states(), runsOf(plugin)]).toEqual([['paused: crashed'], 1]);
  await third.store.reload();
  expect([third.states(), runsOf(plugin)]).toEqual([['crashed'], 2]);
  fs.copyFileSync(second, plugin.path);
  await eventually(third.states).toEqual(['Second']);
  expect(third.memory.held).toEqual([]);
});

test('a crash keeps its finding through a restart', async () => {
  const window = await open();
  await window.store.load((await buildPlugin({ onRegister: crash })).path);
  const findingsIn = ({ store }) => store.entries()[0].inspection.findings;
  const state = new Map([
    ['libraries', JSON.parse(JSON.stringify({ version: 1, ...window.memory }))],
  ]);
  const restarted = await open((await recall(state)).memory);
  expect(findingsIn(restarted)).toEqual(findingsIn(window));
  expect(findingsIn(restarted)).toMatchObject([{ rule: 'plugin-crash' }]);
});

test('a remembered crash is out of date once its source has been edited', async () => {
  const window = await open();
  await window.store.load((await buildPlugin({ onRegister: crash })).path);
  const { path: source } = window.store.entries()[0].inspection.findings[0].location;
  fs.writeFileSync(source, `\n${fs.readFileSync(source, 'utf8')}`);
  const state = new Map([['libraries', { version: 1, ...window.memory }]]);
  const { store } = await open((await recall(state)).memory);
  expect(store.entries()[0].inspection.findings).toMatchObject([
    { rule: 'plugin-crash', outOfDate: 'Its file has changed since the run.' },
  ]);
});

test('a library whose file is gone keeps its advice on unloading', async () => {
  const { store, states, file } = await loaded();
  const { unload } = store.find(file).inspection.library;
  fs.rmSync(file);
  await eventually(states).toEqual(['paused: missing']);
  expect(store.find(file).lastUnload).toEqual(unload);
});

describe('a dependency', () => {
  const aid = (folder, body) =>
    compileLibrary(`const char *aid(void) { ${body} }`, { name: 'libaid.so', folder });

  async function needy(body) {
    const folder = scratchFolder();
    const file = await aid(folder, body);
    const onRegister = 'const char *aid(void); operator_name = aid();';
    const plugin = await buildPlugin({ onRegister, flags: [`-L${folder}`, '-laid'] });
    const window = await open();
    window.settings.searchPaths = [scratchFolder(), folder];
    return Object.assign(window, { folder, file, plugin });
  }

  test('that is rebuilt reloads its library once, and clears the checks', async () => {
    const { store, states, folder, plugin } = await needy('return "Old";');
    await createChecker(store, inspector, () => true).check(plugin.path);
    const runs = runsOf(plugin);
    await aid(folder, 'return "New";');
    await eventually(states).toEqual(['New']);
    await store.reconsider();
    expect([runsOf(plugin) - runs, store.find(plugin.path).checks]).toEqual([1, undefined]);
  });

  test('that was missing is noticed, and so is one that comes earlier in the search', async () => {
    const { store, states, settings, folder, file, plugin } = await needy('return "Old";');
    fs.rmSync(file);
    await store.load(plugin.path);
    expect(states()).toEqual(['failed']);
    await aid(folder, 'return "Built";');
    await eventually(states).toEqual(['Built']);
    await aid(settings.searchPaths[0], 'return "Earlier";');
    await eventually(states).toEqual(['Earlier']);
  });

  test('that crashed runs again if it was rebuilt while the editor was closed', async () => {
    const window = await needy('__builtin_trap();');
    await window.store.load(window.plugin.path);
    const { memory, settings } = window;
    window.store.dispose();
    const held = await open(memory, true, settings);
    expect(held.states()).toEqual(['paused: crashed']);
    held.store.dispose();
    await aid(window.folder, 'return "Mended";');
    expect((await open(memory, true, settings)).states()).toEqual(['Mended']);
  });
});

test('a library runs again when its own settings change, and only then', async () => {
  const plugin = await buildPlugin({ onRegister: `if (!getenv("CURE")) { ${crash} }` });
  const window = await open();
  await window.store.load(plugin.path);
  await window.store.reconsider();
  expect([window.states(), runsOf(plugin)]).toEqual([['crashed'], 1]);

  window.settings = { environment: { CURE: '1' } };
  await window.store.reconsider();
  expect(window.states()).toEqual(['Plain']);
});

test('a new severity runs nothing again, and keeps the results of checks', async () => {
  const [crashing, sound] = [await buildPlugin({ onRegister: crash }), await buildPlugin()];
  const window = await open();
  const { store } = window;
  await store.load(crashing.path);
  const checked = await createChecker(store, inspector, () => true).check(sound.path);
  const runs = [runsOf(crashing), runsOf(sound)];
  const severities = () =>
    store.find(crashing.path).inspection.findings.map((each) => each.severity);
  expect(severities()).toEqual(['error']);

  for (const [level, shown] of [
    ['info', ['info']],
    ['off', []],
    ['warning', ['warning']],
  ]) {
    window.settings = { ...window.settings, rules: { 'plugin-crash': level } };
    await store.reconsider();
    expect(severities()).toEqual(shown);
  }
  expect([runsOf(crashing), runsOf(sound)]).toEqual(runs);
  expect(store.find(sound.path).checks.checked).toBe(checked);
});

describe('a hanging load', () => {
  async function hanging() {
    const plugin = await buildPlugin({ onRegister: hang });
    const window = await open();
    const loading = window.store.load(plugin.path);
    await eventually(() => runsOf(plugin)).toBe(1);
    return { plugin, window, loading };
  }

  test('can be cancelled, and is then held', async () => {
    const { window, loading } = await hanging();
    window.store.cancel();
    expect(await loading).toMatchObject({ paused: 'cancelled' });
    expect((await open(window.memory)).states()).toEqual(['paused: cancelled']);
  });

  test('gives way to a rebuild', async () => {
    const { plugin, window } = await hanging();
    fs.rmSync(plugin.path);
    fs.copyFileSync(second, plugin.path);
    await eventually(window.states).toEqual(['Second']);
  });

  test('leaves no row when unloaded', async () => {
    const { plugin, window, loading } = await hanging();
    window.store.unload(plugin.path);
    expect([await loading, window.states()]).toEqual([undefined, []]);
  });
});

test('nothing runs until the workspace is trusted', async () => {
  const plugin = await buildPlugin({ operator: 'Waiting' });
  const window = await open({ loaded: [plugin.path], held: [] }, false);
  await window.store.load(plugin.path);
  await window.store.reload();
  expect([window.states(), runsOf(plugin)]).toEqual([['paused: untrusted'], 0]);

  window.trusted = true;
  await window.store.reconsider();
  expect(window.states()).toEqual(['Waiting']);
});

test('a library from the settings goes with them, unless the user loaded it too', async () => {
  const window = await open();
  await window.store.configure(new Map([[first], [second]]), true);
  await window.store.load(second);
  await eventually(() => window.states().sort()).toEqual(['First', 'Second']);
  await window.store.configure(new Map(), true);
  expect([window.states(), window.memory.loaded]).toEqual([['Second'], [second]]);
});

test.each([
  ['named', (store, link) => store.load(link)],
  [
    'discovered',
    async (store, link) => {
      store.offer(await discoverLibraries(path.dirname(link)));
      return store.load(store.entries()[0].path);
    },
  ],
])('$ORIGIN is the folder of a link that is %s, for loads and checks', async (_, load) => {
  const folder = path.dirname(await compileLibrary('int aid;', { name: 'libaid.so' }));
  const flags = [`-L${folder}`, '-Wl,--no-as-needed,-rpath,$ORIGIN', '-laid'];
  const plugin = await buildPlugin({ operator: 'Aided', flags });
  fs.symlinkSync(plugin.path, path.join(folder, 'liblink.so'));
  const { store, states } = await open();
  await load(store, path.join(folder, 'liblink.so'));
  expect(states()).toEqual(['Aided']);
  const { library } = await createChecker(store, inspector, () => true).check(plugin.path);
  expect(library.status).toBe('loaded');
});

describe('lifecycle checks', () => {
  const checkerOf = (window) => createChecker(window.store, inspector, () => window.trusted);
  const checkedOn = ({ store, file }) => store.find(file).checks?.checked;

  test('are refused without trust', async () => {
    const plugin = await buildPlugin();
    const window = await open(undefined, false);
    await expect(checkerOf(window).check(plugin.path)).rejects.toThrow('Restricted Mode');
    expect(runsOf(plugin)).toBe(0);
  });

  test('do not hide what a later load finds', async () => {
    const sign = path.join(scratchFolder(), 'twice');
    const file = await ortPlugin(
      `ADD(new_op("A")); if (!access("${sign}", F_OK)) api->AddCustomOpDomain(options, domain);`,
    );
    const window = await open();
    const rules = () => window.store.find(file).inspection.findings.map(({ rule }) => rule);
    await checkerOf(window).check(file);
    expect(rules()).toEqual([]);
    fs.writeFileSync(sign, '');
    await window.store.reload();
    expect(rules()).toEqual(['invalid-registration']);
  });

  test('keep their results through a reload and a cancelled run, but not a new setting', async () => {
    const window = await loaded();
    const checker = checkerOf(window);
    const checked = await checker.check(window.file);
    expect(checked.results).not.toEqual([]);

    await window.store.reload();
    const onResult = () => checker.cancel(window.file);
    expect(await checker.check(window.file, { onResult })).toBeUndefined();
    expect(checkedOn(window)).toBe(checked);

    window.settings = { timeoutSeconds: 500 };
    await window.store.reconsider();
    expect(checkedOn(window)).toBeUndefined();
  });
});
