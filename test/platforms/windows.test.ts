import { copyFileSync, existsSync, readFileSync, statSync } from 'node:fs';
import path from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { expect, test, vi } from 'vitest';
import { examplesFolder } from '../../scripts/examples.mjs';
import { oneNodeModel } from '../support/one-node';
import { apiSlots } from '../../src/runtimes/onnxruntime/abi';
import { names } from '../support/inspect';
import { describeWith } from '../support/needs';
import { ortSource } from '../support/plugins';
import { scratchFolder } from '../support/scratch';
import {
  compileDll,
  importLibrary,
  onWindows,
  useWine,
  windowsParts,
  windowsRuntime as runtime,
} from './wine';

const example = (file) => readFileSync(path.join(examplesFolder, file), 'utf8');
const plugin = (body, { above = '', ...options } = {}) =>
  compileDll(ortSource(body, { above: `#include <windows.h>\n${above}` }), options);
const saying = (rule, pattern) => ({ rule, message: expect.stringMatching(pattern) });
const quoted = (file) => JSON.stringify(onWindows(file));

describeWith(windowsParts, 'on Windows', () => {
  const wine = useWine();

  test('the self-test passes, and says what Windows lacks', async () => {
    const { exit, steps } = await wine.json(['self-test']);
    expect(exit).toBe(0);
    expect(steps.filter(({ status }) => status !== 'passed')).toMatchObject([
      { name: 'observer', status: 'skipped' },
    ]);
  });

  test('the examples are found and listed, in a folder with spaces and any letters', async () => {
    const folder = path.join(scratchFolder(), "Zoë's 模型 (1)");
    compileDll(example('ort-ops/ops.c'), { name: 'a.dll', folder });
    compileDll(example('mxnet-ops/ops.cc'), { name: 'b.dll', folder, language: 'cc' });
    compileDll(example('ort-provider/provider.cc'), { name: 'c.dll', folder, language: 'cc' });
    const { exit, libraries, findings } = await wine.json(['inspect', folder]);
    expect([exit, findings]).toEqual([0, []]);
    expect(libraries).toMatchObject([
      { path: onWindows(path.join(folder, 'a.dll')), kind: 'ort-custom-ops', status: 'loaded' },
      { kind: 'mxnet', status: 'loaded' },
      { kind: 'ort-provider', sections: [{ items: [{ name: 'DemoExecutionProvider' }] }] },
    ]);
    expect(names(libraries[0].operators)).toEqual(['Twice', 'Shift', 'Total']);
    expect(libraries[1].operators).not.toEqual([]);
  });

  test.each([
    ['name', 'OrtGetApiBase'],
    ['ordinal', 'OrtGetApiBase @1 NONAME'],
  ])('a link to onnxruntime.dll by %s needs no runtime', async (_, definition) => {
    const body = 'api = OrtGetApiBase()->GetApi(1); ADD(new_op("Linked"));';
    const dll = plugin(body, { flags: [importLibrary('onnxruntime.dll', [definition])] });
    const { library, findings } = await wine.inspect(dll);
    expect([names(library.operators), findings]).toEqual([['Linked'], []]);
  });

  test('the stand-in leaves the real DLL beside the plugin as it was', async () => {
    const dll = plugin('OrtGetApiBase(); ADD(new_op("Linked"));', {
      flags: [importLibrary('onnxruntime.dll', ['OrtGetApiBase'])],
    });
    const beside = path.join(path.dirname(dll), 'onnxruntime.dll');
    copyFileSync(runtime, beside);
    expect(names((await wine.inspect(dll)).library.operators)).toEqual(['Linked']);
    expect(statSync(beside).size).toBe(statSync(runtime).size);
  });

  test('a Triton backend starts and stops against the stand-in', async () => {
    const source = `#include "triton_abi.h"
      TRITONSERVER_Error *TRITONBACKEND_ModelInstanceExecute(void) { return 0; }
      TRITONSERVER_Error *TRITONBACKEND_Initialize(TRITONBACKEND_Backend *backend) {
        const char *name;
        TRITONBACKEND_BackendName(backend, &name);
        return TRITONSERVER_ErrorNew(TRITONSERVER_ERROR_INTERNAL, name);
      }`;
    const server = ['TRITONBACKEND_BackendName', 'TRITONSERVER_ErrorNew'];
    const flags = [importLibrary('tritonserver.dll', server)];
    const { findings } = await wine.inspect(compileDll(source, { name: 'triton_demo.dll', flags }));
    expect(findings).toMatchObject([saying('invalid-registration', /"demo"/)]);
  });

  test('a library that registers another passes its path in UTF-16', async () => {
    const inner = plugin('ADD(new_op("Inner"));', { folder: path.join(scratchFolder(), '模型') });
    const body = `typedef OrtStatus *(*Register)(OrtSessionOptions *, const wchar_t *);
      OrtStatus *status = ((Register *)api)[${apiSlots.RegisterCustomOpsLibrary_V2}](options, L${quoted(inner)});
      if (status) return status;`;
    expect(names((await wine.inspect(plugin(body))).library.operators)).toEqual(['Inner']);
  });

  test('the real runtime registers a provider by its UTF-16 path, and lists its devices', async () => {
    // Under wine, the runtime aborts on a letter that the system's code page lacks.
    const folder = path.join(scratchFolder(), 'Zoë');
    const dll = compileDll(example('ort-provider/provider.cc'), { folder, language: 'cc' });
    const { library } = await wine.inspect(dll, '--runtime', runtime);
    expect(library.sections.at(-1)).toMatchObject({
      title: 'Devices',
      items: [{ detail: 'DemoExecutionProvider' }],
    });
  });

  test('a plugin for a newer API is held against the real runtime', async () => {
    const dll = plugin(
      'if (!base->GetApi(99)) return api->CreateStatus(ORT_FAIL, "too old"); ADD(new_op("New"));',
    );
    expect((await wine.inspect(dll, '--runtime', runtime)).findings).toMatchObject([
      saying('api-version', /API 99; your runtime is 1\.\d+ /),
    ]);
  });

  test('dependencies come from beside the plugin and from the search path at once', async () => {
    const [home, elsewhere] = [scratchFolder(), scratchFolder()];
    compileDll('int far_part(void) { return 1; }', { name: 'far.dll', folder: elsewhere });
    compileDll('int far_part(void); int near_part(void) { return far_part(); }', {
      name: 'Near.dll',
      folder: home,
      flags: [importLibrary('far.dll', ['far_part'])],
    });
    const dll = plugin('if (near_part()) ADD(new_op("Both"));', {
      above: 'int near_part(void);',
      folder: home,
      flags: [importLibrary('Near.dll', ['near_part'])],
    });

    const without = await wine.inspect(dll);
    expect(without.library.status).toBe('failed');
    expect(without.findings).toMatchObject([
      saying('missing-dependency', /needs far\.dll, through Near\.dll.*put it beside the plugin/),
    ]);
    const { library, findings } = await wine.inspect(dll, '--search-path', elsewhere);
    expect([names(library.operators), findings]).toEqual([['Both'], []]);
    expect(library.dependencies).toContainEqual(
      expect.objectContaining({ name: 'Near.dll', foundBy: 'beside' }),
    );
  });

  test('an export that a DLL has lost is named', async () => {
    const folder = scratchFolder();
    const flags = [importLibrary('helper.dll', ['gone'])];
    const dll = plugin('if (!api) gone();', { above: 'int gone(void);', folder, flags });
    compileDll('int other(void) { return 1; }', { name: 'helper.dll', folder });
    expect((await wine.inspect(dll)).findings).toMatchObject([
      saying('undefined-symbol', /uses gone.*helper\.dll/),
    ]);
  });

  test.each([
    [
      'a crash',
      '*(volatile int *)0 = 1;',
      '',
      'crashed',
      /access violation .* running RegisterCustomOps/,
    ],
    ['an exit', 'exit(-2);', '', 'failed', /exit status -2 /],
    [
      'a DllMain that fails',
      '',
      'BOOL WINAPI DllMain(HINSTANCE self, DWORD reason, void *reserved) { return FALSE; }',
      'failed',
      /in DllMain .*: \w.* \(Windows error 1114\)/,
    ],
  ])('%s is a result', async (_, body, above, status, message) => {
    const { library, findings } = await wine.inspect(plugin(body, { above }));
    expect([library.status, findings]).toMatchObject([status, [saying('plugin-crash', message)]]);
  });

  test('an operator on the stack is an error', async () => {
    const { findings } = await wine.inspect(plugin('Named op; ADD(fill(&op, "Local"));'));
    expect(findings).toMatchObject([saying('op-lifetime', /Local/)]);
  });

  test.each(['a deadline', 'the end of Opvet'])(
    'what a plugin starts ends with %s',
    async (end) => {
      const pulse = path.join(scratchFolder(), 'pulse');
      const beat = `__declspec(dllexport) void Beat(void) {
      for (int count = 0; count < 600; count++, Sleep(100)) {
        FILE *file = fopen(${quoted(pulse)}, "a");
        fputc('.', file);
        fclose(file);
      }
    }`;
      const beater = compileDll(`#include <stdio.h>\n#include <windows.h>\n${beat}`);
      const dll = plugin(
        `WinExec("rundll32 " ${quoted(beater)} ",Beat", SW_HIDE); Sleep(INFINITE);`,
      );
      const { child, ended } = wine.start([
        'inspect',
        dll,
        '--timeout',
        end === 'a deadline' ? '8' : '90',
      ]);
      await vi.waitUntil(() => existsSync(pulse), { timeout: 60_000 });
      if (end !== 'a deadline') child.kill('SIGKILL');
      await ended;

      const hasStopped = async () => {
        const { size } = statSync(pulse);
        await sleep(1000);
        return statSync(pulse).size === size;
      };
      await expect.poll(hasStopped, { timeout: 20_000 }).toBe(true);
    },
  );

  test('checks that need Linux are skipped, and that is no pass', async () => {
    const dll = compileDll(example('mxnet-ops/ops.cc'), { language: 'cc' });
    const { exit, checks } = await wine.json(['check', dll]);
    expect(exit).toBe(2);
    expect(Object.fromEntries(checks.map(({ name, status }) => [name, status]))).toEqual({
      'load-unload': 'skipped',
      'register-twice': 'passed',
      'process-exit': 'passed',
      memory: 'skipped',
    });
    const traced = await wine.start(['trace', '--', 'cmd', '/c', 'exit']).ended;
    expect(traced).toMatchObject({ exit: 2, stderr: expect.stringContaining('only on Linux') });
  });

  test('source is checked, and SARIF has forward slashes', async () => {
    const { exit, stdout } = await wine.start(['lint', 'host', '--format', 'sarif'], examplesFolder)
      .ended;
    const places = JSON.parse(stdout).runs[0].results.map(
      ({ locations }) => locations[0].physicalLocation.artifactLocation.uri,
    );
    expect([exit, places]).toEqual([1, ['host/host.c', 'host/host.c']]);
  });

  test('a model is held against a DLL', async () => {
    const value = (name) => [{ name, type: 1 }];
    const node = { domain: 'demo', opset: 1, inputs: value('x'), outputs: value('y') };
    const folder = scratchFolder({
      'good.onnx': oneNodeModel({ ...node, operator: 'Twice' }),
      'bad.onnx': oneNodeModel({ ...node, operator: 'Thrice' }),
    });
    compileDll(example('ort-ops/ops.c'), { folder });
    const rulesOn = async (model) =>
      (await wine.json(['model', model, 'plugin.dll'], folder)).findings.map(({ rule }) => rule);
    expect([await rulesOn('good.onnx'), await rulesOn('bad.onnx')]).toEqual([
      [],
      ['unregistered-operator'],
    ]);
  });
});
