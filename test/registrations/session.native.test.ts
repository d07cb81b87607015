// The check that makes a session of built-in operators, and what follows from its failure.
import { expect, test } from 'vitest';
import { model, node } from '../model/support/encode';
import { opvetJson } from '../support/cli';
import { describeWith } from '../support/needs';
import { ortPlugin } from '../support/plugins';
import { npmRuntime } from '../support/runtimes';
import { libraryWith, saved } from './described';

const run = async (command, plugin) =>
  opvetJson([...command, await plugin, '--runtime', npmRuntime]);
const sessionOf = ({ checks }) => checks.find(({ name }) => name === 'session');

/** AddSessionConfigEntry is function 130. */
const configured = (format) =>
  ortPlugin(`((OrtStatus *(**)(void *, const char *, const char *))api)[130](options, "session.load_model_format", "${format}");
    static Named op; ADD(fill(&op, "Only"));`);

describeWith({ 'onnxruntime-node for Linux': npmRuntime }, 'with a runtime', () => {
  test('a refusal that no listing can show is a finding, and nothing else is run', async () => {
    const report = await run(['check'], configured('ORT'));
    const { exit, findings, checks, runs } = report;
    expect([exit, findings]).toMatchObject([
      1,
      [{ rule: 'invalid-registration', message: expect.stringMatching(/any session.*ORT model/) }],
    ]);
    expect(sessionOf(report)).toMatchObject({ status: 'failed', finding: findings[0].key });
    const skipped = {
      status: 'skipped',
      reason: expect.stringContaining('No session can be made'),
    };
    expect([...checks.slice(3), ...runs]).toMatchObject(Array(4).fill(skipped));
    expect(sessionOf(await run(['check'], configured('ONNX'))).status).toBe('passed');
  });

  test('so is a crash', async () => {
    // Only a real runtime exports that function.
    const above = `
      #include <dlfcn.h>
      static size_t count(const OrtCustomOp *op) { if (dlsym(RTLD_DEFAULT, "OrtSessionOptionsAppendExecutionProvider_CPU")) abort(); return 1; }`;
    const body = 'OrtCustomOp *op = new_op("Only"); op->GetInputTypeCount = count; ADD(op);';
    const report = await run(['check'], ortPlugin(body, { above, flags: ['-ldl'] }));
    expect([report.exit, sessionOf(report).status, report.findings]).toMatchObject([
      1,
      'crashed',
      [{ rule: 'plugin-crash', message: expect.stringContaining('session of built-in operators') }],
    ]);
  });

  test.each([
    ['failed', { inputs: ['complex64'] }, 'tensor type 14 is not supported'],
    ['crashed', { version: 7, lacks: ['GetInputCharacteristic'] }, 'SIGSEGV'],
  ])(
    'a fault of the listing is told once by each command, when the session %s',
    async (status, operator, words) => {
      const plugin = libraryWith([operator]);
      const builtIn = saved(model([node('Relu')]), '.onnx');
      const reports = await Promise.all(
        [['check'], ['inspect'], ['model', builtIn]].map((command) => run(command, plugin)),
      );
      expect(reports).toMatchObject(
        Array(3).fill({ exit: 1, findings: [{ rule: 'invalid-registration' }] }),
      );
      expect(sessionOf(reports[0])).toMatchObject({
        status,
        reason: expect.stringContaining(words),
        finding: reports[1].findings[0].key,
      });
    },
  );

  test('a library may replace a built-in operator', async () => {
    const body = `static OrtCustomOpDomain *standard;
      api->CreateCustomOpDomain("", &standard);
      api->CustomOpDomain_Add(standard, new_op("Mul"));
      api->AddCustomOpDomain(options, standard);`;
    expect(sessionOf(await run(['check'], ortPlugin(body))).status).toBe('passed');
  });
});
