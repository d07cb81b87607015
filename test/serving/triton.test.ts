import path from 'node:path';
import { expect, test } from 'vitest';
import { buildBackend } from '../../scripts/examples.mjs';
import { registrationRows } from '../../src/editor/libraries/operator-rows';
import { libraryText } from '../../src/report/library-text';
import { functionNames } from '../../src/runtimes/triton/function-names';
import { isSlipOf } from '../../src/runtimes/triton/misspelling';
import { opvetJson } from '../support/cli';
import { compileLibrary } from '../support/compile';
import { inspect, names } from '../support/inspect';
import { describeWith } from '../support/needs';
import { npmRuntime, oldRelease } from '../support/runtimes';
import { scratchFolder } from '../support/scratch';

const execute = 'void *TRITONBACKEND_ModelInstanceExecute(void) { return 0; }';
const sections = ({ library }) =>
  Object.fromEntries(library.sections.map(({ title, items }) => [title, names(items)]));

/** A backend whose Initialize runs `body`. */
const backend = (body, { above = '', ...options } = {}) =>
  compileLibrary(
    `#include <pthread.h>\n#include <stdlib.h>\n#include <unistd.h>\n#include "ort_abi.h"\n#include "triton_abi.h"
    ${above}\n${execute}
    TRITONSERVER_Error *TRITONBACKEND_Initialize(TRITONBACKEND_Backend *backend) { ${body} return NULL; }`,
    { name: 'libtriton_test.so', ...options },
  );

test('a backend that links the server needs no server', async () => {
  const server = await compileLibrary('void TRITONSERVER_LogMessage(void) {}', {
    name: 'libtritonserver.so',
  });
  const flags = [`-L${path.dirname(server)}`, '-ltritonserver'];
  const result = await inspect(
    backend('TRITONSERVER_LogMessage(0, "src/a.c", 7, "ready");', { flags }),
  );
  expect(result).toMatchObject({
    findings: [],
    library: {
      kind: 'triton',
      runtime: 'Triton backend',
      status: 'loaded',
      output: 'info a.c:7: ready',
    },
  });
  expect(sections(result)).toEqual({
    Hooks: ['TRITONBACKEND_ModelInstanceExecute', 'TRITONBACKEND_Initialize'],
    'Server functions': ['TRITONSERVER_LogMessage'],
  });
});

test.each([
  ['backend', ['BACKEND_Initialize'], ['TRITONBACKEND_ModelInstanceExecute']],
  ['repository agent', ['REPOAGENT_ModelAction'], undefined],
  [
    'cache',
    ['CACHE_CacheInitialize', 'CACHE_CacheFinalize', 'CACHE_CacheLookup'],
    ['TRITONCACHE_CacheInsert'],
  ],
])('a %s is recognised, with the hooks that it lacks', async (role, hooks, missing) => {
  const result = await inspect(
    compileLibrary(hooks.map((hook) => `void *TRITON${hook}(void) { return 0; }`).join('')),
  );
  expect([result.library.runtime, sections(result)['Missing hooks']]).toEqual([
    `Triton ${role}`,
    missing,
  ]);
  expect(result.findings).toMatchObject(
    (missing ?? []).map((hook) => ({
      rule: 'entry-point',
      message: expect.stringContaining(hook),
    })),
  );
});

test.each([
  ['TRITONSERVER_LogMesage', 'TRITONSERVER_LogMessage'],
  ['TRITONSERVER_LogMessaeg', 'TRITONSERVER_LogMessage'],
  ['TRITONSERVER_ErrorNow', 'TRITONSERVER_ErrorNew'],
  ['TRITONBACKEND_RequestID', 'TRITONBACKEND_RequestId'],
  ['TRITONBACKEND_RequestId', undefined],
  ['TRITONBACKEND_RequestId2', undefined],
  ['TRITONBACKEND_FromTheFuture', undefined],
])('the import %s is taken for a slip of %s', async (name, meant) => {
  const { library, findings } = await inspect(
    backend('', { above: `void ${name}(void); void *use = ${name};` }),
  );
  expect(library.status).toBe('loaded');
  expect(findings).toMatchObject(meant ? [{ rule: 'undefined-symbol', severity: 'info' }] : []);
  expect(library.sections.find(({ title }) => title === 'Server functions').items).toEqual([
    { name, detail: meant && `may be a misspelling of ${meant}` },
  ]);
});

test('server functions are folded, but for a misspelt one', async () => {
  async function shown(name) {
    const above = `void ${name}(void); void *use = ${name};`;
    const { library } = await inspect(backend('TRITONSERVER_LogMessage(0, "", 1, "");', { above }));
    const text = libraryText(library, { folder: '/' }).join('\n');
    const row = registrationRows(library).find(({ label }) => label === 'Server functions');
    expect(text).toContain('Server functions: 2');
    return [row.collapsed, text.match(/TRITONSERVER_\w+(?= )|TRITONSERVER_LogMessage/g)];
  }
  expect(await shown('TRITONSERVER_MetricSet')).toEqual([true, null]);
  expect(await shown('TRITONSERVER_MetricSte')).toEqual([false, ['TRITONSERVER_MetricSte']]);
});

test("none of Triton's own functions, when it was new, would have looked like a slip of another", () => {
  expect(functionNames.length).toBeGreaterThan(300);
  expect(
    functionNames.filter((name) => functionNames.some((other) => isSlipOf(name, other))),
  ).toEqual([]);
});

test('a hook with C++ linkage is explained', async () => {
  const { findings } = await inspect(compileLibrary(execute, { language: 'cc' }));
  expect(findings).toMatchObject([
    { rule: 'entry-point', message: expect.stringContaining('extern "C"') },
  ]);
});

test("an error from Initialize is given in the backend's words", async () => {
  const { library, findings } = await inspect(
    backend('return TRITONSERVER_ErrorNew(1, "no licence");'),
  );
  expect(library.status).toBe('failed');
  expect(findings).toMatchObject([
    { rule: 'invalid-registration', message: expect.stringContaining('"no licence"') },
  ]);
});

test.each([
  ['returns the error', 'return TRITONSERVER_ServerNew(&server);'],
  ['crashes for want of it', 'TRITONSERVER_ServerNew(&server); *server = 1;'],
])('a server function that we lack is our limit, when the backend %s', async (_, body) => {
  const plugin = await backend(`int *server = NULL; ${body}`, {
    above: 'TRITONSERVER_Error *TRITONSERVER_ServerNew(int **);',
  });
  const { findings, checks } = opvetJson(['check', plugin]);
  expect(findings).toMatchObject([
    { severity: 'info', message: expect.stringMatching(/TRITONSERVER_ServerNew.*limit of Opvet/) },
  ]);
  expect(checks.map(({ status }) => status)).toEqual(['skipped', 'skipped']);
});

test('a function that the backend does without excuses nothing later', async () => {
  const above = `TRITONSERVER_Error *TRITONSERVER_ServerNew(void);
    TRITONSERVER_Error *TRITONBACKEND_Finalize(TRITONBACKEND_Backend *backend) { abort(); }`;
  const { findings } = await inspect(backend('TRITONSERVER_ServerNew();', { above }));
  expect(findings).toMatchObject([
    { rule: 'plugin-crash', message: expect.stringContaining('TRITONBACKEND_Finalize') },
  ]);
});

test('a library that the backend opens finds the server too', async () => {
  const helper = await compileLibrary(
    'int TRITONSERVER_LogIsEnabled(int); void *use = TRITONSERVER_LogIsEnabled;',
  );
  const plugin = backend(
    `if (!dlopen("${helper}", RTLD_NOW)) return TRITONSERVER_ErrorNew(1, dlerror());`,
    { above: '#include <dlfcn.h>', flags: ['-ldl'] },
  );
  expect((await inspect(plugin)).findings).toEqual([]);
});

test('a destructor may wait for a thread that logs', async () => {
  const above = `static pthread_t thread; static _Atomic int stopping;
    static void *work(void *unused) { while (!stopping) usleep(100); return TRITONSERVER_LogMessage(0, "a.c", 1, "stops"); }
    __attribute__((destructor)) static void stop(void) { stopping = 1; pthread_join(thread, NULL); }`;
  const { exit, findings } = opvetJson([
    'check',
    await backend('pthread_create(&thread, NULL, work, NULL);', { above }),
  ]);
  expect([exit, findings]).toEqual([0, []]);
});

const statuses = (checks) => checks.map(({ status }) => status);

test.each([
  ['sleeps', 'pause()'],
  ['crashes once its code is gone', 'sched_yield()'],
])("a backend's leftover thread that %s is a hint, as Triton never closes one", async (_, wait) => {
  const plugin = await backend('pthread_t thread; pthread_create(&thread, NULL, poll, NULL);', {
    above: `static void *poll(void *unused) { for (;;) ${wait}; }`,
  });
  const { exit, findings, checks, libraries } = opvetJson(['check', plugin]);
  expect(findings).toMatchObject([
    {
      rule: 'unsafe-unload',
      severity: 'info',
      message: expect.stringMatching(/thread is still running, started at \S+ Stop .* only a hint/),
    },
  ]);
  expect([exit, statuses(checks), libraries[0].unload.summary]).toEqual([
    0,
    ['passed', 'passed'],
    'Triton keeps it loaded',
  ]);
});

test("an agent's leftover thread is an error, as Triton closes agents", async () => {
  const agent = await compileLibrary(`#include <pthread.h>\n#include <unistd.h>
    static void *poll(void *unused) { for (;;) pause(); }
    __attribute__((constructor)) static void start(void) { pthread_t thread; pthread_create(&thread, NULL, poll, NULL); }
    void *TRITONREPOAGENT_ModelAction(void) { return 0; }`);
  expect(opvetJson(['check', agent])).toMatchObject({
    exit: 1,
    findings: [{ rule: 'unsafe-unload', severity: 'error' }],
  });
});

test("a crash in a backend's destructor is still an error, since the server exits", async () => {
  const above = '__attribute__((destructor)) static void stop(void) { abort(); }';
  const { exit, checks } = opvetJson(['check', await backend('', { above })]);
  expect([exit, statuses(checks)]).toEqual([1, ['crashed', 'crashed']]);
});

const log = (text) => `TRITONSERVER_LogMessage(0, "a.c", 1, "${text}");`;

/** A backend with all three hooks, of which the last two run these bodies. */
const withHooks = (describe, stop) =>
  backend(log('start'), {
    above: `TRITONSERVER_Error *TRITONBACKEND_BackendAttributeAddPreferredInstanceGroup(void *, int, uint64_t, uint64_t *, uint64_t);
      TRITONSERVER_Error *TRITONBACKEND_BackendAttributeSetParallelModelInstanceLoading(void *, _Bool);
      TRITONSERVER_Error *TRITONBACKEND_BackendAttributeFromTheFuture(void *);
      TRITONSERVER_Error *TRITONBACKEND_GetBackendAttribute(TRITONBACKEND_Backend *backend, void *attributes) { ${describe} return NULL; }
      TRITONSERVER_Error *TRITONBACKEND_Finalize(TRITONBACKEND_Backend *backend) { ${stop} return NULL; }`,
  });

test('GetBackendAttribute is called between Initialize and Finalize, and can set attributes', async () => {
  const describe = `if (!attributes
      || TRITONBACKEND_BackendAttributeAddPreferredInstanceGroup(attributes, 1, 2, NULL, 0)
      || TRITONBACKEND_BackendAttributeSetParallelModelInstanceLoading(attributes, 1)) abort();
    ${log('describe')}`;
  const { library, findings } = await inspect(withHooks(describe, log('stop')));
  expect([library.output.match(/\w+$/gm), findings]).toEqual([['start', 'describe', 'stop'], []]);
});

test('errors from GetBackendAttribute and Finalize are hints, and the checks go on', async () => {
  const fail = (text) => `return TRITONSERVER_ErrorNew(1, "${text}");`;
  const plugin = await withHooks(fail('no device'), fail('still busy'));
  const { exit, findings, checks, libraries } = opvetJson(['check', plugin]);
  expect(findings).toMatchObject(
    [/GetBackendAttribute .*"no device".* logs nothing/, /Finalize .*"still busy".* goes on/].map(
      (words) => ({ severity: 'info', message: expect.stringMatching(words) }),
    ),
  );
  expect([exit, libraries[0].status, statuses(checks)]).toEqual([
    0,
    'loaded',
    ['passed', 'passed'],
  ]);
});

test('an attribute that Opvet does not know skips no check', async () => {
  const plugin = await withHooks(
    'return TRITONBACKEND_BackendAttributeFromTheFuture(attributes);',
    '',
  );
  const { findings, checks } = opvetJson(['check', plugin]);
  expect([findings, statuses(checks)]).toEqual([[], ['passed', 'passed']]);
});

describeWith({ 'onnxruntime-node for Linux': npmRuntime }, 'the example backend', () => {
  test('is told its name and the configuration', async () => {
    const { libraries } = opvetJson([
      'inspect',
      await buildBackend(scratchFolder()),
      '--backend-config',
      'threads=a=b',
    ]);
    expect(libraries[0].output).toMatch(/demo starts with \{"cmdline":\{.*"threads":"a=b"\}\}/);
  });
});

describeWith(oldRelease.needs, 'a backend that cannot find its runtime', () => {
  test('is missing it, until one is named', async () => {
    const create = 'OrtGetApiBase()->GetApi(1)->CreateEnv(3, "test", &env);';
    const plugin = await backend(`OrtEnv *env; ${create}\n${create}`, { flags: oldRelease.link });
    expect((await inspect(plugin)).findings).toMatchObject([{ rule: 'missing-dependency' }]);
    expect(opvetJson(['check', plugin, '--runtime', oldRelease.library]).findings).toMatchObject([
      { rule: 'double-env', severity: 'warning' },
    ]);
  });
});
