import { expect, test } from 'vitest';
import { buildExamples } from '../../scripts/examples.mjs';
import { compileLibrary } from '../support/compile';
import { alarms, inspect, names, operatorsOf } from '../support/inspect';
import { ortPlugin, ortPrelude } from '../support/plugins';
import { scratchFolder } from '../support/scratch';

test('lists the example with its types and arities', async () => {
  const { library, findings } = await inspect((await buildExamples(scratchFolder())).ortOps);
  const float = { type: 'float', arity: 'required' };
  const common = {
    attributes: [],
    id: expect.stringMatching(/^demo::/),
    domain: 'demo',
    provider: 'CPUExecutionProvider',
    opset: { start: 1, end: null },
    outputs: [float],
    infersShapes: false,
    apiVersion: 16,
  };
  expect(findings).toEqual([]);
  expect(library).toMatchObject({ kind: 'ort-custom-ops', status: 'loaded', domains: ['demo'] });
  expect(operatorsOf(library)).toEqual([
    { name: 'Twice', ...common, inputs: [float] },
    { name: 'Shift', ...common, inputs: [float, { type: 'int64', arity: 'optional' }] },
    {
      name: 'Total',
      ...common,
      inputs: [{ type: 'float', arity: 'variadic', minimum: 1, homogeneous: true }],
    },
  ]);
});

const newFields = `
  static const char *cuda(const OrtCustomOp *op) { return "CUDAExecutionProvider"; }
  static int three(const OrtCustomOp *op) { return 3; }
  static int nine(const OrtCustomOp *op) { return 9; }
  static int future_type(const OrtCustomOp *op, size_t index) { return 77; }
  static OrtStatus *infer(const OrtCustomOp *op, void *context) { return NULL; }`;

test.each([
  [17, { opset: { start: 3, end: 9 }, infersShapes: true }],
  [16, { opset: { start: 1, end: null }, infersShapes: false }],
])('reads only the fields that an operator of version %i has', async (version, expected) => {
  const body = `OrtCustomOp *op = new_op("New");
    op->version = ${version}; op->GetExecutionProviderType = cuda; op->GetInputType = future_type;
    op->GetStartVersion = three; op->GetEndVersion = nine; op->InferOutputShapeFn = infer;
    ADD(op);`;
  const { library } = await inspect(ortPlugin(body, { above: newFields }));
  expect(operatorsOf(library)).toMatchObject([
    { provider: 'CUDAExecutionProvider', inputs: [{ type: '77' }], ...expected },
  ]);
});

test('keeps overloads and empty domains, and leaves out a domain that is never added', async () => {
  const { library, findings } = await inspect(
    ortPlugin(
      `OrtCustomOp *overload = new_op("Same"); overload->GetInputType = is_int64;
      ADD(new_op("Same")); ADD(overload);
      OrtCustomOpDomain *empty, *forgotten;
      api->CreateCustomOpDomain("", &empty); api->AddCustomOpDomain(options, empty);
      api->CreateCustomOpDomain("forgotten", &forgotten); api->CustomOpDomain_Add(forgotten, new_op("Lost"));`,
      {
        above: 'static int is_int64(const OrtCustomOp *op, size_t index) { return ELEMENT_INT64; }',
      },
    ),
  );
  expect(library.domains).toEqual(['', 'test']);
  expect(names(library.operators)).toEqual(['Same', 'Same']);
  expect(findings).toMatchObject([{ rule: 'invalid-registration', severity: 'info' }]);
  expect(findings[0].message).toContain('"forgotten"');
});

test('an operator may be filled in after it is added', async () => {
  const { library, findings } = await inspect(
    ortPlugin('static Named op; ADD(&op.base); fill(&op, "Late");'),
  );
  expect([names(library.operators), findings]).toEqual([['Late'], []]);
});

test('registration may use a thread of its own', async () => {
  const above = `static const OrtApi *shared;
    static void *work(void *domain) { return shared->CustomOpDomain_Add(domain, new_op("Aside")); }`;
  const body =
    'shared = api; pthread_t thread; pthread_create(&thread, NULL, work, domain); pthread_join(thread, NULL);';
  expect(names((await inspect(ortPlugin(body, { above }))).library.operators)).toEqual(['Aside']);
});

test('registration has as much stack as on a main thread', async () => {
  const body =
    'volatile char large[4 << 20]; memset((char *)large, 1, sizeof large); ADD(new_op("Deep"));';
  expect((await inspect(ortPlugin(body))).library.status).toBe('loaded');
});

test('a custom entry point is suggested, and used when named', async () => {
  const plugin = ortPlugin(undefined, { entry: 'RegisterMyOps' });
  const unnamed = await inspect(plugin);
  expect(unnamed.library.status).toBe('failed');
  expect(unnamed.findings).toMatchObject([
    { rule: 'entry-point', message: expect.stringContaining('RegisterMyOps') },
  ]);
  expect(names((await inspect(plugin, { entry: 'RegisterMyOps' })).library.operators)).toEqual([
    'Only',
  ]);
});

test('a misspelt entry point does not fall back to the usual one', async () => {
  const { library, findings } = await inspect(ortPlugin(), { entry: 'Typo' });
  expect(library.status).toBe('failed');
  expect(findings[0].message).toContain('does not export the entry point Typo');
});

test('an entry point with C++ linkage is explained', async () => {
  const source = `${ortPrelude} OrtStatus *RegisterCustomOps(OrtSessionOptions *, const OrtApiBase *) { return NULL; }`;
  const { findings } = await inspect(compileLibrary(source, { language: 'cc' }));
  expect(findings).toMatchObject([
    { rule: 'entry-point', message: expect.stringContaining('extern "C"') },
  ]);
});

test('OrtGetApiBase is supplied to a library that imports it with no dependency', async () => {
  const { library } = await inspect(
    ortPlugin('api = OrtGetApiBase()->GetApi(1); ADD(new_op("Imported"));'),
  );
  expect(names(library.operators)).toEqual(['Imported']);
});

test('success without using the API is a failure, not an empty list', async () => {
  const { library, findings } = await inspect(
    compileLibrary('void *RegisterCustomOps(void *a, void *b) { return 0; }'),
  );
  expect(library.status).toBe('failed');
  expect(findings).toMatchObject([{ rule: 'invalid-registration', severity: 'error' }]);
});

test("a failed registration gives the library's own words", async () => {
  const { library, findings } = await inspect(
    ortPlugin('return api->CreateStatus(ORT_FAIL, "no licence");'),
  );
  expect(library.status).toBe('failed');
  expect(alarms(findings)).toMatchObject([
    { rule: 'invalid-registration', message: expect.stringContaining('"no licence"') },
  ]);
});

test.each([
  ['NODELETE', { flags: ['-Wl,-z,nodelete'] }],
  [
    'GNU unique symbol',
    {
      language: 'cc',
      above: 'inline int &calls() { static int n; return n; } int use() { return calls(); }',
    },
  ],
])('a library with a %s is said never to unmap', async (cause, options) => {
  const { library, findings } = await inspect(ortPlugin(undefined, options));
  expect(library.unload.verdict).toBe('stays-mapped');
  expect(library.unload.reasons[0]).toContain(cause);
  expect(findings).toMatchObject([{ rule: 'stale-reload', severity: 'info' }]);
});

test.each([
  [
    'a local operator',
    'Named op; ADD(fill(&op, "Local"));',
    'the operator Local from a local variable',
  ],
  ['a freed operator', 'OrtCustomOp *op = new_op("Freed"); ADD(op); free(op);', 'frees operator 1'],
  [
    'a released domain',
    'ADD(new_op("Kept")); api->AddCustomOpDomain(options, domain); api->ReleaseCustomOpDomain(domain); return NULL;',
    'releases the domain "test"',
  ],
])('%s is an error', async (_, body, words) => {
  const { findings } = await inspect(ortPlugin(body));
  expect(findings).toMatchObject([
    { rule: 'op-lifetime', severity: 'error', message: expect.stringContaining(words) },
  ]);
});

test('a library that registers another lists both', async () => {
  const inner = await ortPlugin('ADD(new_op("Inner"));');
  const { library } = await inspect(
    ortPlugin(`api->RegisterCustomOpsLibrary_V2(options, "${inner}"); ADD(new_op("Outer"));`),
  );
  expect(names(library.operators)).toEqual(['Inner', 'Outer']);
});

test("a domain that goes to other options than the host's does not count", async () => {
  const { library, findings } = await inspect(
    ortPlugin('ADD(new_op("Astray")); options = malloc(8);'),
  );
  expect(library.operators).toEqual([]);
  expect(findings).toMatchObject([{ rule: 'invalid-registration', severity: 'warning' }]);
});
