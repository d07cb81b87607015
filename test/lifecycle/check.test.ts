import { cpSync, rmSync } from 'node:fs';
import path from 'node:path';
import { beforeAll, expect, test } from 'vitest';
import { buildExamples } from '../../scripts/examples.mjs';
import { distFolder, opvet, opvetJson } from '../support/cli';
import { describeWith } from '../support/needs';
import { mxnetPlugin, ortPlugin } from '../support/plugins';
import { npmRuntime, oldRelease } from '../support/runtimes';
import { scratchFolder } from '../support/scratch';

const cwd = scratchFolder();
const noRuntime = { cwd, env: { ...process.env, CONDA_PREFIX: '', VIRTUAL_ENV: '' } };
let examples;
beforeAll(async () => {
  examples = await buildExamples(cwd);
});

const statuses = (checks) => Object.fromEntries(checks.map(({ name, status }) => [name, status]));
const reasonOf = (checks, wanted) => checks.find(({ name }) => name === wanted).reason;

/** `kernel(name, compute)` makes an operator that can be run. */
const kernels = `
  static void *create(const OrtCustomOp *op, const OrtApi *api, const OrtKernelInfo *info) { return (void *)api; }
  static int usual(const OrtCustomOp *op, size_t index) { return 0; }
  static void destroy(void *kernel) {}
  static void works(void *api, OrtKernelContext *context) { int64_t size = 1; OrtValue *y; float *data; ((OrtApi *)api)->KernelContext_GetOutput(context, 0, &size, 1, &y); ((OrtApi *)api)->GetTensorMutableData(y, (void **)&data); *data = 1; }
  static void crashes(void *api, OrtKernelContext *context) { abort(); }
  static OrtStatus *declines(void *api, OrtKernelContext *context) { return ((OrtApi *)api)->CreateStatus(ORT_FAIL, "wrong rank"); }
  static const char *cuda(const OrtCustomOp *op) { return "CUDAExecutionProvider"; }
  static OrtCustomOp *kernel(const char *name, void (*compute)(void *, OrtKernelContext *)) {
    OrtCustomOp *op = new_op(name);
    op->CreateKernel = create; op->KernelCompute = compute; op->KernelDestroy = destroy;
    op->version = 14; op->GetInputMemoryType = op->GetInputCharacteristic = op->GetOutputCharacteristic = usual;
    return op;
  }`;

test('an MXNet extension needs no runtime, and being asked for its registrations is no fault', () => {
  const { exit, checks, findings } = opvetJson(['check', examples.mxnetOps], noRuntime);
  expect([exit, findings]).toEqual([0, []]);
  expect(statuses(checks)).toEqual({
    'load-unload': 'passed',
    'register-twice': 'passed',
    'process-exit': 'passed',
    memory: 'passed',
  });
});

test('without a runtime the rest still runs, and skipping is no pass unless allowed', () => {
  const { exit, checks } = opvetJson(['check', examples.ortOps], noRuntime);
  expect(exit).toBe(2);
  expect(Object.values(statuses(checks))).toEqual([
    'passed',
    'passed',
    'skipped',
    'skipped',
    'skipped',
    'skipped',
  ]);
  expect(reasonOf(checks, 'memory')).toContain('No ONNX Runtime was found');
  expect(opvet(['check', examples.ortOps, '--allow-skipped'], noRuntime)).toMatchObject({
    status: 0,
    stdout: expect.stringContaining('4 checks skipped'),
  });
});

test('without the observer, the checks that need it say so', () => {
  const bare = scratchFolder();
  cpSync(distFolder, bare, { recursive: true });
  rmSync(path.join(bare, 'observer.so'));
  const { checks } = opvetJson(['check', examples.mxnetOps], { cli: path.join(bare, 'cli.js') });
  expect(checks[0]).toMatchObject({
    name: 'load-unload',
    status: 'skipped',
    lacks: 'observer',
  });
  expect(checks[1].status).toBe('passed');
});

test('the observer works from a folder whose name has a space', () => {
  const spaced = path.join(scratchFolder(), 'My Extensions');
  cpSync(distFolder, spaced, { recursive: true });
  const { checks } = opvetJson(['check', examples.mxnetOps], { cli: path.join(spaced, 'cli.js') });
  expect(checks[0]).toMatchObject({ name: 'load-unload', status: 'passed' });
});

test.each([
  [
    'fails',
    'if (calls++) return api->CreateStatus(ORT_FAIL, "again"); ADD(new_op("Once"));',
    'failed',
    'second registration',
  ],
  ['gives nothing', 'if (calls++) return NULL; ADD(new_op("Once"));', 'failed', 'leaves out Once'],
  ['crashes', 'if (calls++) abort(); ADD(new_op("Once"));', 'crashed', 'second registration'],
])('a second registration that %s is reported', async (_, body, status, words) => {
  const { exit, checks, findings } = opvetJson(
    ['check', await ortPlugin(body, { above: 'static int calls;' })],
    noRuntime,
  );
  expect([exit, statuses(checks)['register-twice']]).toEqual([1, status]);
  expect(findings).toMatchObject([{ message: expect.stringContaining(words) }]);
});

test.each([
  ['crashes', 'abort();', 'crashed'],
  ['hangs', 'for (;;) pause();', 'timed-out'],
])('a destructor that %s fails the exit check', async (_, fault, status) => {
  const plugin = await mxnetPlugin('add("op", unary);', {
    above: `static struct Last { ~Last() { ${fault} } } last;`,
  });
  const { checks, findings } = opvetJson(['check', plugin, '--timeout', '5']);
  expect(statuses(checks)['process-exit']).toBe(status);
  expect(findings).toContainEqual(
    expect.objectContaining({
      rule: 'plugin-crash',
      message: expect.stringContaining('at process exit'),
    }),
  );
});

test('a library that does not load has its checks skipped', async () => {
  const { exit, checks } = opvetJson(['check', await ortPlugin('abort();')]);
  expect([exit, new Set(checks.map(({ status }) => status))]).toEqual([1, new Set(['skipped'])]);
});

describeWith({ 'onnxruntime-node for Linux': npmRuntime }, 'with a runtime', () => {
  const check = async (plugin) => opvetJson(['check', await plugin, '--runtime', npmRuntime]);

  test('the example passes everything, and the runtime is named', async () => {
    const { exit, checks, findings, libraries } = await check(examples.ortOps);
    expect([exit, findings, new Set(checks.map(({ status }) => status))]).toEqual([
      0,
      [],
      new Set(['passed']),
    ]);
    expect(reasonOf(checks, 'worker-thread')).toBe('Ran 3 of 3 operators.');
    expect(libraries[0].notes).toEqual([
      `Checked against ONNX Runtime 1.30.0 at ${npmRuntime}, which you named.`,
    ]);
    expect(libraries[0].unload.reasons.at(-1)).toContain('leaves no thread');
  });

  test('an operator that cannot run on made-up inputs says why in its row, and fails nothing', async () => {
    const above = `${kernels}
      static OrtCustomOp *ops[4];
      __attribute__((destructor)) static void free_ops(void) { for (int i = 0; i < 4; i++) free(ops[i]); }`;
    const body = `if (!ops[0]) {
        ops[0] = kernel("Crashes", crashes); ops[1] = kernel("Works", works); ops[2] = kernel("Declines", NULL);
        ops[2]->version = 16; ops[2]->KernelComputeV2 = declines;
        ops[3] = kernel("Gpu", works); ops[3]->GetExecutionProviderType = cuda;
      }
      for (int i = 0; i < 4; i++) ADD(ops[i]);`;
    const { exit, checks, runs, findings } = await check(ortPlugin(body, { above }));
    expect([exit, findings]).toMatchObject([
      0,
      [{ rule: 'plugin-crash', severity: 'info', operator: 'test::Crashes' }],
    ]);
    expect(reasonOf(checks, 'worker-thread')).toBe('Ran 1 of 4 operators.');
    expect(runs.map(({ operator, status, reason }) => [operator, status, reason])).toEqual([
      ['test::Crashes', 'crashed', expect.stringContaining('crashed with SIGABRT')],
      ['test::Works', 'passed', undefined],
      ['test::Declines', 'skipped', expect.stringMatching(/^It refused .*wrong rank/)],
      ['test::Gpu', 'skipped', expect.stringMatching(/^It needs CUDA/)],
    ]);
  });

  test('when none can run, the checks that run them are skipped rather than passed', async () => {
    const { exit, checks } = await check(
      ortPlugin('ADD(kernel("Crashes", crashes));', { above: kernels }),
    );
    expect([exit, statuses(checks)]).toMatchObject([
      0,
      { 'worker-thread': 'skipped', 'process-exit': 'skipped', memory: 'skipped' },
    ]);
  });

  test('a crash in a later run or session is reported, and a cache that fills is no leak', async () => {
    const above = `${kernels}
      static int runs; static void *ring[64];
      static void second(void *api, OrtKernelContext *context) { if (runs++) abort(); works(api, context); }
      static void *later(const OrtCustomOp *op, const OrtApi *api, const OrtKernelInfo *info) { if (++runs == 16) abort(); return (void *)api; }
      static void caches(void *api, OrtKernelContext *context) { int at = runs++ % 64; free(ring[at]); ring[at] = malloc(256); works(api, context); }`;
    expect(
      (await check(ortPlugin('ADD(kernel("Second", second));', { above }))).findings,
    ).toMatchObject([{ rule: 'plugin-crash', severity: 'warning', operator: 'test::Second' }]);
    const late = 'OrtCustomOp *op = kernel("Later", works); op->CreateKernel = later; ADD(op);';
    expect((await check(ortPlugin(late, { above }))).findings).toMatchObject([
      { rule: 'plugin-crash', message: expect.stringContaining('one session after another') },
    ]);
    expect((await check(ortPlugin('ADD(kernel("Caches", caches));', { above }))).findings).toEqual(
      [],
    );
  });

  test('a leak in each registration is a warning', async () => {
    const { findings } = await check(
      ortPlugin('memset(malloc(8192), 1, 8192); ADD(kernel("Works", works));', { above: kernels }),
    );
    expect(findings[0]).toMatchObject({
      rule: 'growing-leak',
      severity: 'warning',
      message: expect.stringContaining('each time it is registered'),
    });
  });

  test("a plugin's own extra Env reference is found, and Opvet's Env is not counted", async () => {
    const create = 'api->CreateEnv(ORT_LOGGING_LEVEL_WARNING, "plugin", &env);\n';
    const plugin = (creates) =>
      ortPlugin(
        `OrtEnv *env; ${create.repeat(creates)} api->ReleaseEnv(env); ADD(kernel("Works", works));`,
        { above: kernels },
      );
    expect((await check(plugin(1))).findings).toEqual([]);
    expect((await check(plugin(2))).findings).toMatchObject([
      { rule: 'double-env', message: expect.stringContaining('created twice') },
    ]);
  });
});

describeWith(
  { ...oldRelease.needs, 'onnxruntime-node for Linux': npmRuntime },
  'with the wrong runtime',
  () => {
    test.each([
      [
        'is older than the API that the library asks for',
        'api = base->GetApi(24); ADD(new_op("New"));',
        [],
        oldRelease.library,
        'asks for API 24',
        'api-version',
      ],
      [
        'is not the release that the library links',
        'OrtGetApiBase(); ADD(new_op("Linked"));',
        oldRelease.link,
        npmRuntime,
        'links ONNX Runtime 1.16.3 exactly',
        'abi-mismatch',
      ],
    ])('checks are skipped if it %s', async (_, body, flags, runtime, words, rule) => {
      const { exit, checks, findings } = opvetJson([
        'check',
        await ortPlugin(body, { flags }),
        '--runtime',
        runtime,
      ]);
      expect(reasonOf(checks, 'worker-thread')).toContain(words);
      expect([exit, findings]).toMatchObject([1, [{ rule }]]);
    });
  },
);
