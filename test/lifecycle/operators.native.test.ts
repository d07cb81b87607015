// `opvet check` runs each operator: on cases, on a model's nodes, or on guesses.
import { readFileSync } from 'node:fs';
import path from 'node:path';
import { beforeAll, describe, expect, test } from 'vitest';
import { nodeProto, oneNodeModel } from '../../src/onnx/one-node-model';
import { attribute, model, node } from '../model/support/encode';
import { opvet, opvetJson } from '../support/cli';
import { compileLibrary } from '../support/compile';
import { describeWith } from '../support/needs';
import { newRelease } from '../support/runtimes';
import { scratchFolder } from '../support/scratch';

const source = readFileSync(path.join(import.meta.dirname, 'operators.c'), 'utf8');
const build = (...groups) =>
  compileLibrary(source, { flags: [...newRelease.include, ...groups.map((each) => `-D${each}`)] });

const runtime = ['--runtime', newRelease.library];
const check = (library, files = {}, ...flags) =>
  opvetJson(['check', library, ...runtime, ...flags], { cwd: scratchFolder(files) });

const casesFile = (...cases) => JSON.stringify({ version: 1, cases });
const eleven = { operator: 'test::Eleven', attributes: { factor: 3 }, inputs: ['1x11'] };

function modelOf(operator, shape, attributes = []) {
  const only = nodeProto({ operator, domain: 'test', inputs: ['x'], outputs: ['y'], attributes });
  const values = { inputs: [{ name: 'x', type: 1, shape }], outputs: [{ name: 'y', type: 1 }] };
  return oneNodeModel({ node: only, domain: 'test', opset: 1, ...values });
}
const factor = { name: 'factor', type: 'int', value: 7n };

const rowOf = ({ runs }, name) => runs.find(({ operator }) => operator === `test::${name}`);
const rowsOf = ({ runs }) => runs.map((run) => `${run.operator} ${run.status} ${run.inputsFrom}`);
const findingsOf = ({ findings }, name) =>
  findings.filter(({ operator }) => operator === `test::${name}`);
const checkOf = ({ checks }, wanted) => checks.find(({ name }) => name === wanted);

describeWith(newRelease.needs, 'a check', () => {
  let sound, broken, fussy;
  beforeAll(async () => {
    [sound, broken, fussy] = await Promise.all([
      build('SOUND'),
      build('BROKEN', 'RANKS'),
      build('FUSSY'),
    ]);
  });

  test('finds inputs for sound operators, and says nothing of them', () => {
    const report = check(sound, {}, '--require-run');
    expect([report.exit, report.findings]).toEqual([0, []]);
    expect(rowsOf(report)).toEqual(
      ['Times', 'Image', 'Bias', 'Lite', 'Gather'].map((name) => `test::${name} passed guess`),
    );
    expect(checkOf(report, 'worker-thread').reason).toBe('Ran 5 of 5 operators.');
  });

  describe('on guesses', () => {
    let report;
    beforeAll(() => {
      report = check(broken);
    }, 120_000);

    test.each([
      ['Spills', 'kernel-memory', 'warning', 'failed'],
      ['Scribbles', 'kernel-memory', 'warning', 'failed'],
      ['Scratches', 'kernel-memory', 'warning', 'failed'],
      ['Skips', 'kernel-output', 'warning', 'failed'],
      ['Forgets', 'kernel-output', 'warning', 'failed'],
      ['Flattens', 'kernel-output', 'warning', 'failed'],
      ['Shares', 'kernel-state', 'warning', 'failed'],
      ['Segfaults', 'plugin-crash', 'warning', 'crashed'],
      ['Peeks', 'kernel-memory', 'info', 'passed'],
      ['Sums', 'kernel-state', 'info', 'passed'],
      ['Planes', 'kernel-output', 'info', 'passed'],
    ])('gives %s %s: %s', (name, rule, severity, status) => {
      const [finding, ...others] = findingsOf(report, name);
      expect([finding, others]).toMatchObject([{ rule, severity }, []]);
      expect(/write a case/i.test(finding.message)).toBe(severity === 'info');
      expect(rowOf(report, name).status).toBe(status);
      expect(/Hint(, on other inputs)?: it /.test(rowOf(report, name).reason)).toBe(
        severity === 'info',
      );
    });

    test('leaves an optional input out, with a command that repeats the crash', () => {
      const crash = findingsOf(report, 'Trusts').find(({ rule }) => rule === 'plugin-crash');
      expect(crash.severity).toBe('warning');
      expect(crash.message).toMatch(/--op test::Trusts --input float:3x5 --input null$/);
    });

    test('has one row for each operator, and reports no fault twice', () => {
      expect(report.runs.map(({ operator }) => operator)).toEqual(
        report.libraries[0].operators.map(({ name }) => `test::${name}`),
      );
      expect(report.findings.filter(({ operator }) => !operator)).toEqual([]);
      expect([report.exit, ...new Set(report.checks.map(({ status }) => status))]).toEqual([
        1,
        'passed',
      ]);
    });
  });

  test("makes a fault on one of the project's cases an error", () => {
    const report = check(broken, {
      'tests/ops.opvet.json': casesFile(
        { name: 'peeks', operator: 'test::Peeks', inputs: [[1, 2, 3]] },
        { name: 'sums', operator: 'test::Sums', inputs: [[1, 2, 3]] },
      ),
    });
    for (const name of ['Peeks', 'Sums']) {
      expect(findingsOf(report, name)).toMatchObject([{ severity: 'error' }]);
      expect(rowOf(report, name)).toMatchObject({ case: name.toLowerCase(), status: 'failed' });
    }
    expect(rowOf(report, 'Spills').inputsFrom).toBe('guess');
  });

  test('skips what ran nothing, which fails only with --require-run', () => {
    const plain = opvet(['check', fussy, ...runtime]);
    expect(plain.status).toBe(0);
    expect(plain.stdout).toMatch(/skipped +test::Eleven +It refused .*not eleven/);
    expect(plain.stdout).toContain('3 checks skipped; 1 operator skipped');
    expect(opvet(['check', fussy, ...runtime, '--require-run'])).toMatchObject({
      status: 2,
      stdout: expect.stringContaining('test::Eleven did not run, and --require-run was given.\n'),
    });
  });

  test('does not count a crash on guesses as a run, nor as no finding', async () => {
    const idle = await build('IDLE');
    const { status, stdout } = opvet(['check', idle, ...runtime, '--require-run']);
    expect([status, stdout]).toEqual([2, expect.stringContaining('test::Aborts, test::Gpu did')]);
    expect(stdout).toMatch(/crashed +test::Aborts[^]*\n1 hint in 1 library/);
  });

  test('does not pass an overload that the runtime never chooses', async () => {
    expect(check(await build('VERSIONS')).runs).toMatchObject([
      { status: 'passed' },
      { status: 'skipped', reason: expect.stringContaining('an earlier overload') },
    ]);
  });

  test("takes a node's attributes and shape, and cases before those", () => {
    const files = { 'm.onnx': modelOf('Eleven', [11], [factor]) };
    const fromModel = check(fussy, files, '--model', 'm.onnx', '--require-run');
    expect([fromModel.exit, rowsOf(fromModel)]).toEqual([0, ['test::Eleven passed model']]);
    const [{ shape, values }] = fromModel.runs[0].outputs;
    expect(shape).toEqual([11]);
    // Made-up values are below 1.
    expect(Math.ceil(Math.max(...values))).toBe(7);

    const cases = casesFile({ ...eleven, name: 'a' }, { ...eleven, name: 'b' });
    const both = check(fussy, { ...files, 'a.opvet.json': cases }, '--model', 'm.onnx');
    expect(rowsOf(both)).toEqual(Array(2).fill('test::Eleven passed user'));
  });

  test('guesses where a node does not run, and tells of the nodes that it left out', () => {
    const nodes = Array.from({ length: 10 }, (_, index) =>
      node('test::Times', ['x'], [`y${index}`], { attributes: [attribute.int('factor', index)] }),
    );
    const files = { 'flat.onnx': modelOf('Image', [4]), 'many.onnx': model(nodes) };
    const report = check(sound, files, '--model', 'flat.onnx', '--model', 'many.onnx');
    expect([report.exit, report.runs.length]).toEqual([0, 5]);
    expect(report.runs.slice(0, 2)).toMatchObject([
      { inputsFrom: 'model', reason: expect.stringMatching(/as 2 nodes .* only 8 different/) },
      { inputsFrom: 'guess', reason: expect.stringMatching(/as 1 node .*not an image/) },
    ]);
  });

  test('gives the lifecycle checks the same inputs', async () => {
    const cases = casesFile({ ...eleven, name: 'leaks', operator: 'test::Leaks' });
    const report = check(await build('LEAKY'), { 'c.json': cases }, '--cases', 'c.json');
    expect(checkOf(report, 'worker-thread').reason).toBe('Ran 1 of 1 operator.');
    expect(report.findings).toMatchObject([{ rule: 'growing-leak' }]);
  });

  test('never passes a case that is wrong or refused', () => {
    const checkCase = (changes) =>
      check(fussy, { 'a.opvet.json': casesFile({ ...eleven, name: 'mine', ...changes }) });
    expect(checkCase({ expect: ['1x11'] })).toMatchObject({
      exit: 1,
      findings: [{ rule: 'wrong-result' }],
    });
    expect(checkCase({ inputs: [[1]] })).toMatchObject({
      exit: 2,
      runs: [{ status: 'failed', reason: expect.stringContaining('not eleven') }],
    });
  });

  test.each([
    [['--cases', 'ragged.json'], /ragged\.json:1:\d+: The values are ragged/],
    [['--cases', 'stray.json'], /stray\.json:1.*Elven.*Eleven/],
    [['--model', 'absent.onnx'], /no model file absent\.onnx/],
    [['--model', 'stray.json'], /stray\.json/],
  ])('refuses %s', (flags, message) => {
    const cwd = scratchFolder({
      'ragged.json': casesFile({ ...eleven, name: 'mine', inputs: [[[1], [2, 3]]] }),
      'stray.json': casesFile({ ...eleven, name: 'mine', operator: 'test::Elven' }),
    });
    expect(opvet(['check', fussy, ...runtime, ...flags], { cwd })).toMatchObject({
      status: 2,
      stdout: '',
      stderr: expect.stringMatching(message),
    });
  });
});
