// A crash while a library loads or registers is placed on its line. In each source, `// at` marks
// that line and `// from` the line of its caller.
import { readFileSync } from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { asFirstReleased } from '../../src/report/released-wording';
import { opvet, opvetJson } from '../support/cli';
import { compileLibrary } from '../support/compile';
import { inspect } from '../support/inspect';
import { describeWith } from '../support/needs';
import { mxnetPlugin, ortPlugin } from '../support/plugins';
import { newRelease, npmRuntime } from '../support/runtimes';

const lineAt = ({ path: file, line }) => readFileSync(file, 'utf8').split('\n')[line - 1];

function expectPlaced(findings, words) {
  expect(findings).toMatchObject([
    { rule: 'plugin-crash', severity: 'error', message: expect.stringContaining(words) },
  ]);
  const [{ message, location, related }] = findings;
  expect(lineAt(location)).toContain('// at');
  expect(message).toContain(`, at ${path.basename(location.path)}:${location.line}`);
  expect(lineAt(related[0].location)).toContain('// from');
}

const nullWrite = `static int *volatile nowhere;
  static int fail(void) { return *nowhere = 1; } // at
`;
const callIt = 'fail(); // from\n';
const hook = (name) => `void *${name}(void) { ${callIt} return 0; }`;
const backend = (source) =>
  compileLibrary(`${nullWrite} void TRITONBACKEND_ModelInstanceExecute(void) {} ${source}`);

test.each([
  ['RegisterCustomOps', () => ortPlugin(callIt, { above: nullWrite })],
  ['initialize', () => mxnetPlugin(callIt, { above: nullWrite })],
  [
    'CreateEpFactories',
    () =>
      compileLibrary(`${nullWrite} void ReleaseEpFactory(void) {} ${hook('CreateEpFactories')}`),
  ],
  ...['Initialize', 'GetBackendAttribute', 'Finalize'].map((name) => [
    `TRITONBACKEND_${name}`,
    () => backend(hook(`TRITONBACKEND_${name}`)),
  ]),
  [
    'its load-time constructors',
    () => backend(`__attribute__((constructor)) static void start(void) { ${callIt} }`),
  ],
])('a null write while running %s', async (doing, build) => {
  const { library, findings } = await inspect(build());
  expect(library.status).toBe('crashed');
  expectPlaced(findings, `SIGSEGV while running ${doing}, on a null pointer`);
});

test.each([
  [
    "an operator's own function",
    `${nullWrite} static size_t count(const OrtCustomOp *) { ${callIt} return 1; }`,
    'OrtCustomOp *op = new_op("Broken"); op->GetInputTypeCount = count; ADD(op);',
    'SIGSEGV while describing the operator Broken',
  ],
  [
    'a thread that registration starts',
    `${nullWrite} static void *work(void *) { ${callIt} return NULL; }`,
    'pthread_t thread; pthread_create(&thread, NULL, work, NULL); pthread_join(thread, NULL);',
    'SIGSEGV while running RegisterCustomOps',
  ],
  [
    'a call through a null pointer',
    'static void (*volatile missing)(void); static void fail() { missing(); } // at\n',
    callIt,
    'on a null pointer',
  ],
  [
    'a bad pointer that is handed to the host',
    'static void fail(const OrtApi *api) { api->CreateCustomOpDomain("a", (OrtCustomOpDomain **)8); } // at\n',
    'fail(api); // from\n',
    'SIGSEGV while running RegisterCustomOps',
  ],
  [
    'a failed assertion',
    '#include <assert.h>\nstatic void fail() { assert(getpid() == 0); } // at\n',
    callIt,
    'SIGABRT',
  ],
  [
    'an exception from the C++ library',
    '#include <vector>\nstatic void fail() { std::vector<int>().at(1); } // at\n',
    callIt,
    'threw std::out_of_range',
  ],
  [
    'endless recursion',
    'static int fail() { return fail() + 1; } // at // from\n',
    callIt,
    'SIGSEGV while running RegisterCustomOps',
  ],
])('%s', async (_, above, body, words) => {
  expectPlaced((await inspect(ortPlugin(body, { above, language: 'cc' }))).findings, words);
});

test("a static object's callers end at its declaration", async () => {
  const above = `${nullWrite} static int value = ${callIt}`;
  const { findings } = await inspect(ortPlugin('', { above, language: 'cc' }));
  expectPlaced(findings, 'SIGSEGV while running its load-time constructors');
  expect(findings[0].related).toMatchObject([{ message: '…called for this static object' }]);
});

test('a smashed stack keeps its signal, and the line of the function that it belongs to', async () => {
  const above = `static volatile size_t size = 128;
    static void fail(void) { char name[8]; memset(name, 'x', size); } // at`;
  const { findings } = await inspect(
    ortPlugin(callIt, { above, flags: ['-fstack-protector-all'] }),
  );
  expect(findings).toMatchObject([{ message: expect.stringContaining('SIGABRT') }]);
  expect(lineAt(findings[0].location)).toContain('// at');
});

test("a crash in a dependency's constructor is on the dependency's line", async () => {
  const dependency = await compileLibrary(
    `${nullWrite} __attribute__((constructor)) static void start(void) { ${callIt} }`,
    { name: 'libhelper.so' },
  );
  const plugin = ortPlugin(undefined, { flags: ['-Wl,--no-as-needed', dependency] });
  expectPlaced((await inspect(plugin)).findings, 'load-time constructors');
});

test('without -g the function is named, and the finding is still the released one', async () => {
  const plugin = await ortPlugin(callIt, { above: nullWrite, flags: ['-g0'] });
  const [{ message, location, related }] = (await inspect(plugin)).findings;
  expect(location).toEqual({ path: plugin });
  expect(message).toContain('needs a build with -g');
  expect(related).toMatchObject([{ message: expect.stringMatching(/^It crashes in fail \(/) }]);
  expect(asFirstReleased(message)).toBe(
    'libplugin.so crashed with SIGSEGV while running RegisterCustomOps. It would take its host down at the same step.',
  );
});

test('the terminal shows the line, and its callers below', async () => {
  const { stdout, status } = opvet(['inspect', await ortPlugin(callIt, { above: nullWrite })]);
  expect(status).toBe(1);
  expect(stdout).toMatch(
    /libplugin\.c:\d+:\d+: error: libplugin\.so crashed .*\n {2}.*libplugin\.c:\d+:\d+: …called from RegisterCustomOps\n/,
  );
});

test('faults that a library handles itself, or leaves to a process of its own, are no crash', async () => {
  const above = `#include <setjmp.h>\n#include <sys/wait.h>\n${nullWrite}
    static sigjmp_buf back;
    static void recover(int number) { siglongjmp(back, 1); }`;
  const body = `pid_t child = fork();
    if (child == 0) fail();
    waitpid(child, NULL, 0);
    struct sigaction earlier;
    sigaction(SIGSEGV, &(struct sigaction){.sa_handler = recover}, &earlier);
    if (sigsetjmp(back, 1) == 0) fail();
    sigaction(SIGSEGV, &earlier, NULL);
    ADD(new_op("Sound"));`;
  const { library, findings } = await inspect(ortPlugin(body, { above }));
  expect([library.status, findings]).toEqual(['loaded', []]);
});

describeWith({ 'onnxruntime-node for Linux': npmRuntime }, 'in a check', () => {
  test('a crash in a second registration', async () => {
    const plugin = await ortPlugin(`static int calls; if (calls++) ${callIt}`, {
      above: nullWrite,
    });
    const { findings } = opvetJson(['check', plugin]);
    expectPlaced(findings.slice(0, 1), 'in a second registration');
  });
});

describeWith(newRelease.needs, "with the runtime's own headers", () => {
  test('the C++ API without InitApi crashes on the line that uses it, not in a header', async () => {
    const source = `#define ORT_API_MANUAL_INIT
      #include <onnxruntime_cxx_api.h>
      static void makeDomain() { static Ort::CustomOpDomain domain{"test"}; } // at
      extern "C" OrtStatus *RegisterCustomOps(OrtSessionOptions *, const OrtApiBase *) {
        makeDomain(); // from
        return nullptr;
      }`;
    const plugin = compileLibrary(source, {
      language: 'cc',
      flags: [...newRelease.include, '-fno-gnu-unique'],
    });
    expectPlaced((await inspect(plugin)).findings, 'on a null pointer');
  });
});
