import { readFileSync } from 'node:fs';
import path from 'node:path';
import { beforeAll, expect, test } from 'vitest';
import { buildProvider, examplesFolder } from '../../scripts/examples.mjs';
import { oneNodeModel } from '../support/one-node';
import { opvetJson } from '../support/cli';
import { compileLibrary, compileProgram } from '../support/compile';
import { alarms, inspect, names } from '../support/inspect';
import { describeWith } from '../support/needs';
import { ortPrelude } from '../support/plugins';
import { newRelease, npmRuntime, oldRelease } from '../support/runtimes';
import { scratchFolder } from '../support/scratch';
import { trace } from '../support/trace';

const example = readFileSync(path.join(examplesFolder, 'ort-provider/provider.cc'), 'utf8');
const variant = (from, to) =>
  compileLibrary(ortPrelude + example.replace(from, to), {
    language: 'cc',
    flags: ['-fno-gnu-unique'],
  });
const noRuntime = { environment: { CONDA_PREFIX: '', VIRTUAL_ENV: '' } };
let provider;
beforeAll(async () => {
  provider = await buildProvider(scratchFolder());
});

test('name, vendor and version need no runtime', async () => {
  const { library, findings } = await inspect(provider, noRuntime);
  expect([library.kind, library.status, findings]).toEqual(['ort-provider', 'loaded', []]);
  expect(library.sections).toEqual([
    {
      title: 'Providers',
      role: 'provider',
      items: [{ name: 'DemoExecutionProvider', detail: 'Opvet 0.1.0' }],
    },
  ]);
});

test('nor do its custom operators', async () => {
  const exposing = `factory->version = 24;
    factory->GetNumCustomOpDomains = [](OrtEpFactory *, size_t *count) -> OrtStatus * { *count = 1; return nullptr; };
    factory->GetCustomOpDomains = [](OrtEpFactory *, OrtCustomOpDomain **domains, size_t) {
      api->CreateCustomOpDomain("fused", domains);
      return api->CustomOpDomain_Add(domains[0], new_op("Block"));
    }; $&`;
  const { library } = await inspect(variant('factories[0] = factory;', exposing), noRuntime);
  expect([library.domains, names(library.operators)]).toEqual([['fused'], ['Block']]);
});

test('ReleaseEpFactory is required', async () => {
  const { findings } = await inspect(variant('*ReleaseEpFactory', '*Other'), noRuntime);
  expect(findings).toMatchObject([
    { rule: 'entry-point', message: expect.stringContaining('ReleaseEpFactory') },
  ]);
});

test('a shared provider is identified and explained, and never run', async () => {
  const cuda = await compileLibrary('int cuda;', { name: 'libcudnn.so.99' });
  const source = `#include <stdlib.h>
    void *Provider_GetHost(void);
    __attribute__((constructor)) void start(void) { abort(); }
    void *GetProvider(void) { return Provider_GetHost(); }`;
  const alone = await compileLibrary(source);
  expect(opvetJson(['inspect', alone])).toMatchObject({
    exit: 0,
    findings: [],
    libraries: [{ kind: 'ort-provider', status: 'not-loaded' }],
    skipped: [{ path: alone }],
  });
  expect(opvetJson(['check', alone]).exit).toBe(2);
  const needy = compileLibrary(source, {
    flags: [`-L${path.dirname(cuda)}`, '-Wl,--no-as-needed', '-l:libcudnn.so.99'],
  });
  expect((await inspect(needy)).findings).toMatchObject([
    { rule: 'missing-dependency', message: expect.stringContaining('libcudnn.so.99') },
  ]);
});

describeWith(oldRelease.needs, 'a runtime from before plugin providers', () => {
  test('cannot check one', () => {
    const { checks, findings } = opvetJson(['check', provider, '--runtime', oldRelease.library]);
    expect(checks[1]).toMatchObject({
      status: 'skipped',
      reason: expect.stringContaining('1.23 or later'),
    });
    expect(findings).toMatchObject([{ rule: 'api-version' }]);
  });
});

const hostSource = `
  #include <dlfcn.h>
  #include "ort_abi.h"
  int main(int count, char **arguments) {
    const OrtApi *api = ((const OrtApiBase *(*)(void))dlsym(dlopen(arguments[1], RTLD_NOW), "OrtGetApiBase"))()->GetApi(23);
    OrtEnv *env; OrtSessionOptions *options; OrtSession *session; const OrtEpDevice *const *devices; size_t total;
    api->CreateEnv(ORT_LOGGING_LEVEL_ERROR, "host", &env);
    api->RegisterExecutionProviderLibrary(env, "demo", arguments[2]);
    api->GetEpDevices(env, &devices, &total);
    api->CreateSessionOptions(&options);
    api->SessionOptionsAppendExecutionProvider_V2(options, env, devices + total - 1, 1, NULL, NULL, 0);
    api->CreateSession(env, arguments[3], options, &session);
    for (const char *step = arguments[4]; *step; step++) {
      if (*step == 's') api->ReleaseSession(session);
      if (*step == 'u') api->UnregisterExecutionProviderLibrary(env, "demo");
      if (*step == 'o') api->ReleaseSessionOptions(options);
      if (*step == 'e') api->ReleaseEnv(env);
    }
  }`;

for (const [version, runtime] of [
  ['1.24.2', newRelease.library],
  ['1.30.0', npmRuntime],
]) {
  describeWith(
    { ...newRelease.needs, 'onnxruntime-node for Linux': npmRuntime },
    `with ONNX Runtime ${version}`,
    () => {
      test('its devices are listed, and it passes its checks', () => {
        const { exit, libraries, checks } = opvetJson(['check', provider, '--runtime', runtime]);
        expect(libraries[0].sections[1]).toEqual({
          title: 'Devices',
          items: [{ name: expect.stringContaining('CPU'), detail: 'DemoExecutionProvider' }],
        });
        expect([exit, checks.map(({ status }) => status)]).toEqual([
          0,
          ['passed', 'passed', 'passed'],
        ]);
      });

      test('with no device, no session is made', async () => {
        const { exit, checks } = opvetJson([
          'check',
          await variant('!= HARDWARE_CPU', '!= 99'),
          '--runtime',
          runtime,
        ]);
        expect([exit, checks[1]]).toMatchObject([
          0,
          { status: 'skipped', reason: expect.stringContaining('no device') },
        ]);
      });

      test('a crash as the provider is created is its own fault', async () => {
        const { findings } = opvetJson([
          'check',
          await variant('*result = provider;', 'abort();'),
          '--runtime',
          runtime,
        ]);
        expect(findings).toMatchObject([
          { rule: 'plugin-crash', message: expect.stringContaining('creating a session') },
        ]);
      });

      test('a trace knows when it is registered', async () => {
        const values = { inputs: [{ name: 'x', type: 1 }], outputs: [{ name: 'y', type: 1 }] };
        const model = path.join(
          scratchFolder({
            m: oneNodeModel({ operator: 'Relu', domain: '', opset: 13, ...values }),
          }),
          'm',
        );
        const host = await compileProgram(hostSource, { flags: ['-ldl'] });
        const found = (steps) => alarms(trace([host, runtime, provider, model, steps]).findings);

        for (const steps of ['soue', 'suoe', 'soe']) expect(found(steps)).toEqual([]);
        expect(found('ouse')).toMatchObject([
          {
            rule: 'unsafe-unload',
            severity: 'error',
            location: { line: 15 },
            message: expect.stringMatching(/is unregistered at .* still uses its provider/),
          },
        ]);
        expect(found('so')).toMatchObject([
          {
            rule: 'double-env',
            message: expect.stringContaining(
              `ONNX Runtime ${version} then never shuts down libdemo_provider.so`,
            ),
          },
        ]);
      });
    },
  );
}
