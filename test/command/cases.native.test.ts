// `opvet run` on cases files and models.
import { existsSync, readFileSync } from 'node:fs';
import path from 'node:path';
import { describe, expect, test } from 'vitest';
import { tensorOf } from '../../src/tensors/spec';
import { encodeTensorProto } from '../../src/tensors/tensor-proto';
import { attribute, model, node } from '../model/support/encode';
import { opvet, opvetJson } from '../support/cli';
import { describeWith } from '../support/needs';
import { buildOps, casesText, project } from './project';

const proto = (spec, name) => encodeTensorProto(tensorOf(spec, { folder: '.', seed: 0 }), name);
const doubles = { operator: 'test::Scale', attributes: { scale: 2 }, inputs: [[1, 2]] };
const outputs = { y: 'float' };

const { text, json, at, write, folder } = await project({
  'tests/x.pb': proto([1, 2]),
  'seven.pb': proto([7]),
  'tests/ops.opvet.json': casesText([
    { name: 'right', ...doubles, inputs: ['x.pb'], expect: [[2, 4]] },
    { name: 'wrong', ...doubles, expect: [[2, 5]] },
    { name: 'loose', ...doubles, expect: [[2, 5]], tolerance: { absolute: 1 } },
    { name: 'elsewhere', operator: 'other::Many', inputs: [[1]] },
  ]),
  'both.onnx': model(
    [node('test::Add', ['a=b', 'c'], ['sum']), node('other::Many', ['sum', 'c'])],
    {
      inputs: { 'a=b': 'float', c: 'float' },
      outputs: { y: 'float', sum: 'float' },
      opsets: { '': 17, test: 1, other: 1 },
    },
  ),
  'mistyped.onnx': model(
    [node('test::Echo', ['x'], ['y'], { attributes: [attribute.int('text', 3)] })],
    { outputs: { y: 'int64' } },
  ),
  'named/model.onnx': model([node('test::Many', ['a', 'b'])], {
    inputs: { a: 'float', b: 'float' },
    outputs,
  }),
  'named/test_data_set_0/input_0.pb': proto([2], 'b'),
  'named/test_data_set_0/input_1.pb': proto([1], 'a'),
  'named/test_data_set_1/input_0.pb': proto([1], 'b'),
  'named/test_data_set_1/input_1.pb': proto([2], 'other'),
  'suite/model.onnx': model([node('test::Many')], { outputs }),
  'suite/test_data_set_2/input_0.pb': proto([1]),
  'suite/test_data_set_2/output_0.pb': proto([1.0005]),
  'suite/test_data_set_10/input_0.pb': proto([1]),
  'suite/test_data_set_10/output_0.pb': proto([1.1]),
});
await buildOps(at('libother.so'), 'other');
const statuses = ({ runs }) => runs.map((run) => `${run.case} ${run.status}`);

describe('cases', () => {
  test("are the project's when nothing is named, and a wrong one is reported on its line", () => {
    const report = json('libother.so');
    expect(statuses(report)).toEqual([
      'right passed',
      'wrong failed',
      'loose passed',
      'elsewhere passed',
    ]);
    const [{ rule, location }, ...others] = report.findings;
    expect({ rule, others, exit: report.exit }).toEqual({
      rule: 'wrong-result',
      others: [],
      exit: 1,
    });
    expect(readFileSync(location.path, 'utf8').split('\n')[location.line - 1]).toContain('"wrong"');
  });

  test('of a library that was left out are shown as skipped, and fail only a file that was named', () => {
    const unnamed = text('--atol 1');
    expect(unnamed.stdout).toMatch(/skipped +other::Many "elsewhere"\n +There is no operator/);
    expect(unnamed.stdout).toContain('4 runs: 3 passed, 1 skipped.');
    expect(unnamed.status).toBe(0);
    expect(text('--atol 1 --cases tests/ops.opvet.json').status).toBe(2);
  });

  test('can be run by name, and on other inputs', () => {
    expect(statuses(json('--case right'))).toEqual(['right passed']);
    const { runs, exit } = json('--case wrong --input seven.pb');
    expect([runs[0].outputs[0].values, exit]).toEqual([[14], 0]);
  });

  test('are skipped, with the cause, when the library does not load', () => {
    write('libbroken.so', 'half a build');
    const report = opvetJson(['run', 'libbroken.so', '--case', 'right'], { cwd: folder });
    expect(statuses(report)).toEqual(['right skipped']);
    expect(report).toMatchObject({ findings: [{ rule: 'bad-file' }], exit: 1 });
  });
});

describe('a model', () => {
  test('is served by several libraries, and takes tensors by name or in order', () => {
    const { runs, exit } = json(
      'libother.so --model both.onnx --input [2] --input a=b=[1] --expect sum=[3]',
    );
    expect(runs[0].outputs).toMatchObject([
      { name: 'y', values: [23] },
      { name: 'sum', values: [3] },
    ]);
    expect(exit).toBe(0);
  });

  test('says which operator no library has', () => {
    const { findings, runs, exit } = json('--model both.onnx --input [2] --input [1] --expect [1]');
    expect(findings.map(({ rule }) => rule)).toContain('unregistered-operator');
    expect(findings.map(({ rule }) => rule)).not.toContain('wrong-result');
    expect(runs[0].status).not.toBe('passed');
    expect(exit).toBe(1);
  });

  test('runs on made-up inputs, and reports an attribute of the wrong type', () => {
    const { findings, runs } = json('--model mistyped.onnx');
    expect(runs).toMatchObject([{ inputsFrom: 'guess', outputs: [{ values: [0] }] }]);
    expect(findings.map(({ rule }) => rule)).toEqual(['attribute-mismatch']);
  });

  test("takes a data set's files by the names in them, if it has them all", () => {
    const { runs } = json('--model named');
    expect(runs.map((run) => run.outputs[0].values)).toEqual([[21], [21]]);
  });

  test("in a test folder runs each data set in order, with ONNX's tolerance or the folder's own", () => {
    const report = json('--model suite');
    expect(statuses(report)).toEqual(['test_data_set_2 passed', 'test_data_set_10 failed']);
    expect(report.findings).toMatchObject([{ location: { path: at('suite/test_data_set_10') } }]);
    write('suite/data.json', '{ "rtol": 0.2 }');
    expect(statuses(json('--model suite --case test_data_set_10'))).toEqual([
      'test_data_set_10 passed',
    ]);
  });
});

const onnxTests = '/usr/share/libonnx-testdata/data';

describeWith({ 'libonnx-testdata': existsSync(onnxTests) }, "ONNX's own tests", () => {
  test.each([
    'node/test_gemm_all_attributes',
    'node/test_top_k',
    'node/test_cast_FLOAT_to_FLOAT16',
    'node/test_strnormalizer_export_monday_casesensintive_nochangecase',
    'node/test_constant',
    'pytorch-converted/test_Conv2d',
  ])('%s passes', (name) => {
    const { stdout, status } = text('--model', [path.join(onnxTests, name)]);
    expect(stdout).toContain('as expected');
    expect(status, stdout).toBe(0);
  });

  test('an input of the wrong shape is refused', () => {
    const { stderr } = text('--input 2x2 --model', [path.join(onnxTests, 'node/test_relu')]);
    expect(stderr).toContain('input x must have the shape [3, 4, 5], not [2, 2].');
  });
});

describeWith({ gdb: existsSync('/usr/bin/gdb') }, '--debug', () => {
  test("stops in a case's kernel, which then runs on its inputs", () => {
    const input =
      'tbreak scale\ncontinue\nprint ((float *)x.data)[1] * kernel->scale\nkill\nquit\n';
    const words = [
      'run',
      'libops.so',
      '--cases',
      'tests/ops.opvet.json',
      '--case',
      'right',
      '--debug',
    ];
    const { stdout, status } = opvet(words, { cwd: folder, input });
    expect(stdout).toMatch(/#0 +compute \(kernel=.*\s+at .*ops\.c:\d+/);
    expect(stdout).toContain('$1 = 4');
    expect(status).toBe(0);
  });
});
