// Registration that needs more than the recording table offers.
import { mkdirSync, symlinkSync } from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { compileLibrary } from '../support/compile';
import { alarms, inspect, names } from '../support/inspect';
import { describeWith } from '../support/needs';
import { ortPlugin } from '../support/plugins';
import { npmRuntime, oldRelease, releases } from '../support/runtimes';
import { scratchFolder } from '../support/scratch';

const checked = `void *allocator;
  OrtStatus *status = api->GetAllocatorWithDefaultOptions(&allocator);
  if (status) return status;
  ADD(new_op(strdup(base->GetVersionString())));`;
const unchecked =
  'void **allocator = NULL; api->GetAllocatorWithDefaultOptions((void **)&allocator); ADD(new_op(*allocator ? "Used" : ""));';

test.each([
  ['returns the error', checked],
  ['crashes for want of it', unchecked],
])('with no runtime, a library that %s is told which call needs one', async (_, body) => {
  const { library, findings } = await inspect(ortPlugin(body), {
    environment: { CONDA_PREFIX: '', VIRTUAL_ENV: '' },
  });
  expect(library.status).not.toBe('loaded');
  expect(findings).toMatchObject([
    {
      rule: 'missing-dependency',
      message: expect.stringContaining('OrtApi::GetAllocatorWithDefaultOptions'),
    },
  ]);
});

test('a named runtime that is none is an error', async () => {
  const plugin = await ortPlugin(checked);
  await expect(inspect(plugin, { runtime: plugin })).rejects.toThrow(
    'is not an ONNX Runtime library',
  );
});

test("a runtime that does not load is not the plugin's fault", async () => {
  const runtime = await compileLibrary('void absent(void); void OrtGetApiBase(void) { absent(); }');
  const plugin = ortPlugin(
    'void *unused; api->GetAllocatorWithDefaultOptions(&unused); ADD(new_op("Kept"));',
  );
  const { library, findings } = await inspect(plugin, { runtime });
  expect([names(library.operators), alarms(findings)]).toEqual([['Kept'], []]);
  expect(library.notes).toEqual([
    expect.stringContaining('does not load: undefined symbol: absent'),
  ]);
});

describeWith({ 'onnxruntime-node for Linux': npmRuntime }, 'the runtime from npm', () => {
  test('is used when named, and the note says so', async () => {
    const { library, findings } = await inspect(ortPlugin(unchecked), { runtime: npmRuntime });
    expect([names(library.operators), findings]).toEqual([['Used'], []]);
    expect(library.notes).toEqual([expect.stringContaining(`${npmRuntime}, which you named`)]);
  });

  test('supplies its other exports', async () => {
    const above =
      'OrtStatus *OrtSessionOptionsAppendExecutionProvider_CPU(OrtSessionOptions *, int);';
    const body =
      'if (!OrtSessionOptionsAppendExecutionProvider_CPU(options, 1)) ADD(new_op("Appended"));';
    const linkStub = await compileLibrary(
      'void OrtSessionOptionsAppendExecutionProvider_CPU(void) {}',
      { name: 'libonnxruntime.so' },
    );
    const flags = [`-L${path.dirname(linkStub)}`, '-lonnxruntime'];
    const { library, findings } = await inspect(ortPlugin(body, { above, flags }), {
      runtime: npmRuntime,
    });
    expect([names(library.operators), findings]).toEqual([['Appended'], []]);
  });

  test("is found in a project's virtualenv", async () => {
    const project = scratchFolder();
    const capi = path.join(project, '.venv/lib/python3.12/site-packages/onnxruntime/capi');
    mkdirSync(capi, { recursive: true });
    symlinkSync(npmRuntime, path.join(capi, 'libonnxruntime.so.1.30.0'));
    const { library } = await inspect(ortPlugin(checked), { folders: [project] });
    expect(names(library.operators)).toEqual(['1.30.0']);
  });
});

for (const release of releases) {
  describeWith(release.needs, `runtime ${release.version}`, () => {
    test('is used by a library that links it', async () => {
      const { library, findings } = await inspect(
        ortPlugin(checked, { flags: [...release.link, ...release.rpath] }),
      );
      expect([names(library.operators), alarms(findings)]).toEqual([[release.version], []]);
    });
  });
}

describeWith(
  { ...oldRelease.needs, 'onnxruntime-node for Linux': npmRuntime },
  'two releases',
  () => {
    test('a library linked to one registers against the other', async () => {
      const plugin = ortPlugin(`base = OrtGetApiBase(); ${checked}`, { flags: oldRelease.link });
      expect(names((await inspect(plugin, { runtime: npmRuntime })).library.operators)).toEqual([
        '1.30.0',
      ]);
    });
  },
);
