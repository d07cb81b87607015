// Running both builds, and one build on several runtimes.
import { writeFileSync } from 'node:fs';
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

describeWith({ ...oldRelease.needs, ...newRelease.needs }, 'with real runtimes', () => {
  const json = (...args) => opvetJson(args, { cwd });
  beforeAll(async () => {
    const old = { Same: 1, Close: 1, Other: 1, Mended: 1, Crashes: 1, Varies: 'getpid()' };
    const latest = { ...old, Close: 1.000001, Other: 2, Mended: 2, Crashes: '(abort(), 1)' };
    await Promise.all([
      build('old.so', old),
      build('new.so', latest),
      build('plain.so', { Same: 1 }),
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
