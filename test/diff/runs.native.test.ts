// Running both builds, and one build on several runtimes.
import { mkdirSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { beforeAll, expect, test } from 'vitest';
import { casesText } from '../command/project';
import { model, node } from '../model/support/encode';
import { opvet, opvetJson } from '../support/cli';
import { describeWith } from '../support/needs';
import { ortPlugin } from '../support/plugins';
import { newRelease, oldRelease } from '../support/runtimes';
import { scratchFolder } from '../support/scratch';
import { lineOf } from './support';

const cwd = scratchFolder({ 'opvet.json': JSON.stringify({ runtime: newRelease.library }) });
const containing = (words) => expect.stringContaining(words);

/** Each operator gives one number, from its C expression. */
function build(name, operators, api = 1) {
  const entries = Object.entries(operators);
  const kernels = entries.map(
    ([operator, value]) => `static void run_${operator}(void *kernel, OrtKernelContext *context) {
      const OrtApi *api = kernel; int64_t size = 1; OrtValue *output; void *data;
      api->KernelContext_GetOutput(context, 0, &size, 1, &output);
      api->GetTensorMutableData(output, &data);
      *(float *)data = ${value};
    }`,
  );
  const body = entries.map(
    ([operator]) =>
      `{ static Named op; fill(&op, "${operator}")->KernelCompute = run_${operator}; base->GetApi(${api})->ReleaseStatus(NULL); ADD(&op.base); }`,
  );
  return ortPlugin(body.join('\n'), { above: kernels.join('\n'), name, folder: cwd });
}

/** Each operator gives two numbers. One named `Late` is registered only in a runtime after 1.16. */
function buildPairs(name, operators) {
  const entries = Object.entries(operators);
  const kernels = entries.map(
    ([operator, values]) => `static void run_${operator}(void *kernel, OrtKernelContext *context) {
      const OrtApi *api = kernel; int64_t size = 1; OrtValue *output; void *data;
      float values[] = { ${values} };
      for (int at = 0; at < 2; at++) {
        api->KernelContext_GetOutput(context, at, &size, 1, &output);
        api->GetTensorMutableData(output, &data);
        *(float *)data = values[at];
      }
    }`,
  );
  const body = entries.map(
    ([
      operator,
    ]) => `if (${Number(operator !== 'Late')} || atoi(base->GetVersionString() + 2) > 16) {
      static Named op;
      fill(&op, "${operator}")->KernelCompute = run_${operator};
      op.base.GetOutputTypeCount = two;
      ADD(&op.base);
    }`,
  );
  const above = ['static size_t two(const OrtCustomOp *op) { return 2; }', ...kernels].join('\n');
  return ortPlugin(body.join('\n'), { above, name, folder: cwd });
}

describeWith({ ...oldRelease.needs, ...newRelease.needs }, 'with real runtimes', () => {
  const json = (...args) => opvetJson(args, { cwd });
  beforeAll(async () => {
    const old = { Same: 1, Close: 1, Other: 1, Mended: 1, Crashes: 1, Varies: 'getpid()' };
    const latest = { ...old, Close: 1.000001, Other: 2, Mended: 2, Crashes: '(abort(), 1)' };
    await Promise.all([
      build('old.so', old),
      build('new.so', latest),
      build('plain.so', { Same: 1 }),
      buildPairs('old-pairs.so', { Half: '1, 1', Noisy: 'getpid(), 1' }),
      buildPairs('new-pairs.so', { Half: '2, 2', Noisy: 'getpid(), 2', Late: '1, 1' }),
      build('late.so', { Same: 1 }, 17),
    ]);
    const cases = Object.keys(old).map((name) => ({
      name,
      operator: `test::${name}`,
      inputs: [[1]],
      ...(name === 'Mended' && { expect: [[2]] }),
    }));
    writeFileSync(path.join(cwd, 'cases.json'), casesText(cases));
    writeFileSync(
      path.join(cwd, 'net.onnx'),
      model([node('test::Other')], { outputs: { y: 'float' } }),
    );
  });

  test('cases: what differs is reported, with the ratio of the times', () => {
    const { exit, changes, timings, skipped } = json(
      'diff',
      'old.so',
      'new.so',
      '--cases',
      'cases.json',
    );
    expect([exit, ...changes.map(lineOf)]).toEqual([
      1,
      expect.stringMatching(
        /^! changed: test::Other has another result in "Other": output 0 differs.* is 2, and was 1\./,
      ),
      expect.stringMatching(/^changed: test::Mended .*which is the expected one/),
      expect.stringMatching(/^! changed: test::Crashes no longer runs in "Crashes"\..*SIGABRT/),
    ]);
    expect(timings.map(({ outputs }) => outputs)).toEqual([
      'same',
      'same',
      'differ',
      'differ',
      'varies',
    ]);
    for (const { ratio, oldMicroseconds, newMicroseconds } of timings)
      expect(ratio / (newMicroseconds / oldMicroseconds)).toBeCloseTo(1, 1);
    expect(skipped).toMatchObject([{ reason: containing('not the same from run to run') }]);
  });

  test('a model runs on both', () => {
    expect(json('diff', 'old.so', 'new.so', '--model', 'net.onnx').changes).toMatchObject([
      { operator: 'net.onnx', subject: 'result', breaking: true },
    ]);
    expect(opvet(['diff', 'old.so', 'old.so', '--model', 'net.onnx'], { cwd })).toMatchObject({
      status: 0,
      stdout: expect.stringMatching(/same outputs +net.onnx +\d+\.\d\d × the time/),
    });
  });

  test('an output that is expected, or that varies, does not excuse another', () => {
    const cases = [
      { name: 'half', operator: 'Half', inputs: [[1]], expect: [[2]] },
      { name: 'noisy', operator: 'Noisy', inputs: [[1]] },
    ];
    writeFileSync(path.join(cwd, 'pairs.json'), casesText(cases));
    const report = json('diff', 'old-pairs.so', 'new-pairs.so', '--cases', 'pairs.json');
    expect(report.changes.filter(({ subject }) => subject === 'result').map(lineOf)).toEqual([
      containing('! changed: test::Half has another result in "half": output 1 differs'),
      containing('! changed: test::Noisy has another result in "noisy": output 1 differs'),
    ]);
    expect(report.skipped).toMatchObject([{ reason: expect.stringMatching(/^Some .*output 0/) }]);
    expect(report.incomplete).toBeUndefined();
  });

  test('models of one name are told apart, and one that only the new build serves passes', () => {
    const files = ['Same', 'Other'].map((operator) => {
      const file = path.join(operator, 'model.onnx');
      mkdirSync(path.join(cwd, operator));
      writeFileSync(
        path.join(cwd, file),
        model([node(`test::${operator}`)], { outputs: { y: 'float' } }),
      );
      return file;
    });
    const flags = files.flatMap((file) => ['--model', file]);
    const { exit, changes, timings } = json('diff', 'plain.so', 'old.so', ...flags);
    expect([exit, timings[0].operator, lineOf(changes.at(-1))]).toEqual([
      0,
      files[0],
      `changed: ${files[1]} now runs. The old build did not.`,
    ]);
  });

  test('named cases that cannot run are no pass', () => {
    const env = { PATH: process.env.PATH };
    expect(
      opvetJson(['diff', 'old.so', 'old.so', '--cases', 'cases.json', '--no-config'], { cwd, env }),
    ).toMatchObject({
      exit: 2,
      incomplete: containing('not compared'),
    });
  });

  const oldFolder = path.dirname(oldRelease.folder);

  test('--against gives one table', () => {
    const { status, stdout } = opvet(
      ['check', 'plain.so', '--against', oldFolder, '--against', newRelease.folder],
      { cwd },
    );
    expect(status).toBe(0);
    expect(stdout).toMatch(
      /^ +ONNX Runtime 1.24.2 +ONNX Runtime 1.16.3\n +load-unload +passed +passed$/m,
    );
    expect(stdout).toMatch(/^ +test::Same +passed .*s +passed .*s$/m);
  });

  test('the table explains an operator that a runtime did not get', () => {
    const { stdout } = opvet(['check', 'new-pairs.so', '--against', oldFolder], { cwd });
    expect(stdout).toMatch(/^ +test::Late +passed .*s +-\n +A dash: /m);
  });

  test('a finding names the runtime that shows it', () => {
    const { exit, findings, runs, runtimes } = json(
      'run',
      'late.so',
      '--op',
      'Same',
      '--input',
      '[1]',
      '--against',
      oldRelease.library,
    );
    expect([exit, findings[0]]).toMatchObject([
      1,
      { rule: 'api-version', message: expect.stringMatching(/^On ONNX Runtime 1.16.3: /) },
    ]);
    expect(runs.map(({ runtime }) => runtime)).toEqual(runtimes.map(({ name }) => name));
    expect(runs.map(({ status }) => status === 'passed')).toEqual([true, false]);
  });

  test.each(['--runtime', '--against'])('%s refuses a folder with no runtime', (flag) => {
    expect(opvet(['check', 'plain.so', flag, '.'], { cwd })).toMatchObject({
      status: 2,
      stderr: containing('for this machine'),
    });
  });
});
