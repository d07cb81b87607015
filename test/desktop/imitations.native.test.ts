// The desktop editor's executable never gets a plugin blamed, and a plain Node takes its place.
import path from 'node:path';
import { beforeAll, expect, test } from 'vitest';
import { compileLibrary } from '../support/compile';
import { describeWith } from '../support/needs';
import { mxnetPlugin, ortPlugin } from '../support/plugins';
import { npmRuntime } from '../support/runtimes';
import { scratchFolder } from '../support/scratch';
import {
  imitationParts,
  namedLibrary,
  opvetIn,
  snap,
  withPlainNode,
  withStartUpLibraries,
} from './imitations';

function operatorsIn(editor, plugin, options) {
  const { exit, stderr, libraries } = opvetIn(editor, ['inspect', plugin], options);
  expect([exit, stderr]).toEqual([0, '']);
  return libraries[0].operators.map(({ name }) => name);
}

function expectRefusal(editor, plugin, obstacle) {
  const { exit, stderr, findings } = opvetIn(editor, ['inspect', plugin]);
  expect([exit, findings]).toEqual([2, undefined]);
  expect(stderr).toMatch(obstacle);
  expect(stderr).toContain('Install Node 20 or later');
}

const nodeStep = (...given) => opvetIn(...given).steps.find(({ name }) => name === 'node');
const callsOnce = 'static pthread_once_t once; pthread_once(&once, sync); ADD(new_op("Only"));';

describeWith({ ...imitationParts, 'onnxruntime-node': npmRuntime }, 'the snap', () => {
  let editor;
  beforeAll(() => {
    editor = snap();
  });

  test.each([
    ['C', () => ortPlugin(callsOnce)],
    [
      'C++',
      () =>
        mxnetPlugin('add("Only", unary);', {
          above: 'int (*volatile linked)(pthread_t, void **) = pthread_join;',
          flags: ['-include', 'pthread.h'],
        }),
    ],
  ])(
    'a %s plugin that needs the newer glibc lists in a plain Node, or asks for one',
    async (_, build) => {
      const plugin = await build();
      expect(operatorsIn(editor, plugin, withPlainNode)).toEqual(['Only']);
      expectRefusal(editor, plugin, /its own libc\.so\.6, which lacks GLIBC_2\.3\d/);
    },
  );

  test('a plugin that is content with the old glibc lists without one', async () => {
    expect(operatorsIn(editor, await ortPlugin())).toEqual(['Only']);
  });

  test('a fault that the files show is still reported', async () => {
    const plugin = await ortPlugin(`${callsOnce} void nowhere(void); nowhere();`);
    const { findings, libraries } = opvetIn(editor, ['inspect', plugin]);
    expect(findings.map(({ rule }) => rule)).toEqual(['undefined-symbol']);
    expect(libraries[0].notes.join()).toContain('needs a plain Node');
  });

  test('what needs a runtime that is too new for it is skipped', async () => {
    const folder = scratchFolder();
    const source = `#include <pthread.h>
      void *volatile linked = pthread_once;
      static const char *version(void) { return "1.24.2"; }
      static const void *base[] = {0, version};
      const void *OrtGetApiBase(void) { return base; }`;
    const runtime = await compileLibrary(source, { name: 'libonnxruntime.so.1.24.2', folder });
    const { checks, runs, findings } = opvetIn(editor, [
      'check',
      await ortPlugin(),
      '--runtime',
      runtime,
    ]);
    const skipped = {
      status: 'skipped',
      reason: expect.stringMatching(/^libonnxruntime.* needs a plain Node/),
    };
    expect([checks.find(({ name }) => name === 'session'), ...runs]).toMatchObject([
      skipped,
      skipped,
    ]);
    expect(findings).toEqual([]);
  });

  test('operators run and every check passes in a plain Node', async () => {
    const args = ['check', await ortPlugin(callsOnce), '--runtime', npmRuntime];
    const { exit, checks } = opvetIn(editor, args, withPlainNode);
    expect([exit, ...new Set(checks.map(({ status }) => status))]).toEqual([0, 'passed']);
  });

  test('the self-test passes only with a plain Node', () => {
    expect(opvetIn(editor, ['self-test'], withPlainNode).exit).toBe(0);
    expect(nodeStep(editor, ['self-test'])).toMatchObject({
      status: 'failed',
      detail: expect.stringContaining('its own glibc 2.28'),
    });
  });

  test('a Node with such a glibc is passed over', () => {
    const home = scratchFolder({ 'opvet.json': JSON.stringify({ node: editor }) });
    const { detail } = nodeStep(process.execPath, ['self-test'], { home, ...withPlainNode });
    expect(detail).toMatch(/passed over: it runs on its own glibc 2\.28.* found on PATH/);
  });
});

describeWith(imitationParts, "Electron's libraries", () => {
  let editor;
  beforeAll(async () => {
    editor = await withStartUpLibraries();
  });

  const defining = (name) => `const char *${name}(void) { return "Own"; }`;
  const namedBy = (name) => `const char *${name}(void); ADD(new_op(${name}()));`;

  test.each([
    ['libpng16.so.16', 'png_new', /another libpng16\.so\.16, which would take the place of/],
    [
      'libavcodec.so.60',
      'avcodec_configuration',
      /libffmpeg\.so, whose avcodec_configuration would/,
    ],
  ])(
    'a plugin gets its own %s in a plain Node, or asks for one',
    async (name, symbol, obstacle) => {
      const own = await namedLibrary(defining(symbol), name);
      const flags = ['-Wl,--no-as-needed', own, `-Wl,-rpath,${path.dirname(own)}`];
      const plugin = await ortPlugin(namedBy(symbol), { flags });
      expect(operatorsIn(editor, plugin, withPlainNode)).toEqual(['Own']);
      expectRefusal(editor, plugin, obstacle);
    },
  );

  test('so does one that has ffmpeg linked into it', async () => {
    const symbol = 'avcodec_configuration';
    const plugin = await ortPlugin(namedBy(symbol), { above: defining(symbol) });
    expect(operatorsIn(editor, plugin, withPlainNode)).toEqual(['Own']);
    expectRefusal(editor, plugin, /whose avcodec_configuration would/);
  });

  test('a sanitizer is preloaded only into a plain Node', async () => {
    const plugin = await ortPlugin(undefined, { flags: ['-fsanitize=address'] });
    expect(operatorsIn(editor, plugin, withPlainNode)).toEqual(['Only']);
    expectRefusal(editor, plugin, /its own allocator, and so cannot run with libasan/);

    const home = scratchFolder({ 'opvet.json': '{"environment": {"LD_PRELOAD": "libasan.so.8"}}' });
    expect(opvetIn(editor, ['inspect', await ortPlugin()], { home }).stderr).toContain(
      'its own allocator',
    );
    const { steps } = opvetIn(editor, ['self-test'], { home });
    expect(steps.find(({ name }) => name === 'settings').detail).toContain('its own allocator');
  });

  test('other plugins load without one, and the self-test names the limit', async () => {
    expect(operatorsIn(editor, await mxnetPlugin('add("Only", unary);'))).toEqual(['Only']);
    const { steps } = opvetIn(editor, ['self-test']);
    expect(steps.filter(({ status }) => status !== 'passed')).toEqual([
      { name: 'node', status: 'skipped', detail: expect.stringContaining('No plain Node') },
    ]);
  });

  test('a crash there is reported, with a note of where it ran', async () => {
    const { libraries, findings } = opvetIn(editor, ['inspect', await ortPlugin('abort();')]);
    expect(findings.map(({ rule }) => rule)).toEqual(['plugin-crash']);
    expect(libraries[0].notes.join()).toContain("loaded in the editor's executable");
  });

  test("a child gets neither the crash reporter nor the snap's variables", async () => {
    const plugin = await ortPlugin(`for (char **each = environ; *each; each++)
      if (strstr(*each, "CRASH") || strstr(*each, "LOCPATH") || strstr(*each, "XDG")) ADD(new_op(*each));`);
    const env = {
      CHROME_CRASHPAD_PIPE_NAME: 'pipe',
      CRASHPAD_HANDLER_PID: '1',
      LOCPATH: '/snap/locale',
      LOCPATH_VSCODE_SNAP_ORIG: '',
      XDG_DATA_DIRS: '/snap/share',
      XDG_DATA_DIRS_VSCODE_SNAP_ORIG: '/usr/share',
    };
    expect(operatorsIn(editor, plugin, { env })).toEqual(['XDG_DATA_DIRS=/usr/share']);
  });
});
