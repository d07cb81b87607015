// `opvet run --op`, and what it prints and saves.
import { spawnSync } from 'node:child_process';
import { existsSync, mkdirSync, readdirSync, readFileSync, symlinkSync } from 'node:fs';
import Ajv from 'ajv';
import { describe, expect, test } from 'vitest';
import { reportSchema } from '../../scripts/schemas.mjs';
import { readNpy } from '../../src/tensors/npy';
import { valuesOf } from '../../src/tensors/elements';
import { cli, opvet } from '../support/cli';
import { mxnetPlugin } from '../support/plugins';
import { npmRuntime } from '../support/runtimes';
import { casesText, project } from './project';

const { text, json, at, write, folder } = await project({
  'other.json': JSON.stringify({ runtime: npmRuntime }),
});
symlinkSync(npmRuntime, at('runtime.so'));
const values = (run) => run.outputs.map((output) => output.values);

describe('one operator', () => {
  test('prints its output, its time and a summary', () => {
    const { stdout, status } = text('--op Scale --attr scale=2 --input [1,2,3] --expect [2,4,6]');
    expect(stdout).toMatch(/^ {2}passed +test::Scale +[\d.]+ [µm]s$/m);
    expect(stdout).toContain('output 0  float[3]  [2, 4, 6]  as expected');
    expect(stdout).toContain('No findings in 1 run.');
    expect(status).toBe(0);
  });

  test('gives JSON that the schema describes, with no values for a large output', () => {
    const { exit, ...report } = json('--op Fan --input 100x100 --output-count 2 --save fan');
    expect(report.runs).toMatchObject([{ operator: 'test::Fan', status: 'passed' }]);
    expect(report.runs[0].outputs.map(({ shape, values }) => [shape, values])).toEqual([
      [[100, 100], undefined],
      [[100, 100], undefined],
    ]);
    const validate = new Ajv({ strict: false }).compile(
      reportSchema({ additionalProperties: false }),
    );
    expect(validate(report) || validate.errors).toBe(true);
    expect(exit).toBe(0);
  });

  test('shows a large output in summary', () => {
    const { stdout } = text('--op Many --input 300x300');
    expect(stdout).toMatch(/90,000 elements, from .* mean 0\.[45]/);
    expect(stdout.split('\n').length).toBeLessThan(30);
  });

  test('shows once what its kernel printed, as inert text', () => {
    const { stdout } = text('--op Prints --input [1,2]');
    expect(stdout.match(/│.*/g)).toEqual(['│ it has 2', '│ \\x1b[2J']);
  });

  test('makes up inputs when none is given, and says so', () => {
    const { stdout, status } = text('--op Scale --attr scale=2');
    expect(stdout).toMatch(/passed .* on made-up inputs\n +input 0 +float\[/);
    expect(status).toBe(0);
  });

  test('reads each type of attribute from its text', () => {
    const attributes = ['integer=9007199254740993', 'ints=[-1,2]', 'floats=[1,0.5]', 'text=12'];
    const { runs } = json(
      '--op Echo --input 1',
      attributes.flatMap((each) => ['--attr', each]),
    );
    expect(values(runs[0])).toEqual([['9007199254740993', -1, 2, 4, 2, 49, 50]]);
  });

  test('hints at an attribute that the kernel never asked for', () => {
    const { findings, exit } = json('--op Scale --attr scale=2 --attr bais=1 --input [1]');
    expect(findings).toMatchObject([
      {
        rule: 'attribute-mismatch',
        severity: 'info',
        message: expect.stringMatching(/bais.*Did you mean bias\?/),
      },
    ]);
    expect(exit).toBe(0);
  });
});

test('overloads, optional and variadic arguments reach the kernel', () => {
  const table = [
    ['Add', [[1], [2]], 'float', [[3]]],
    ['Add', ['int64:[1]', [2]], 'int64', [[3]]],
    ['Add', [[1], 'int64:[2]'], 'int64', [[3]]],
    ['Maybe', [[1]], 'float', [[1]]],
    ['Maybe', [[1], null, [3]], 'float', [[301]]],
    ['Many', [[1], [2], [3], [4]], 'float', [[4321]]],
    ['Fan', [[1]], 'float', [[1], [2], [3]], { outputs: 3 }],
    ['Fan', [[1]], 'float', [[1], [2]], { expect: [null, [2]] }],
    ['Reverse', ['int32:[1,2]'], 'int32', [[2, 1]], { expect: [[2, 1]] }],
    ['Both', [[5]], 'float', [[5]]],
  ];
  const cases = table.map(([operator, inputs, , , more], index) => ({
    name: `${index}`,
    operator,
    inputs,
    ...more,
  }));
  write('table.json', casesText(cases));
  const { runs, findings } = json('--cases table.json');
  expect(runs.map((run) => [run.status, run.outputs[0]?.type, values(run)])).toEqual(
    table.map(([, , type, outputs]) => ['passed', type, outputs]),
  );
  expect(findings).toEqual([]);
});

describe('an expected output', () => {
  const nearly = '--op Scale --attr scale=2 --input [[1,2],[3,4]] --expect [[2,4.01],[6.1,8]]';

  test('that differs gives the count and the worst element', () => {
    const { stdout, status } = text(nearly);
    expect(stdout).toContain(
      'differs in 2 of 4 elements. The worst, element [1, 0], is 6, and 6.1 is expected.',
    );
    expect(stdout).toMatch(/expected +float\[2, 2\] +\[\[2, 4.01\], \[6.1, 8\]\]/);
    expect(stdout).toContain('1 error in 1 run: 1 failed.');
    expect(status).toBe(1);
  });

  test.each([
    ['--atol 0.2', 0],
    ['--rtol 0.02', 0],
    ['--rtol 0.01', 1],
    ['--rule wrong-result=warning --fail-on error', 0],
  ])('with %s exits with %i', (flags, status) => {
    expect(text(nearly, flags).status).toBe(status);
  });

  test('that is large has its first wrong elements listed', () => {
    const { stdout } = text('--op Scale --attr scale=0 --input 9x9 --expect', [
      '{"shape": [9, 9], "values": 1}',
    ]);
    expect(stdout).toMatch(/failed +test::Scale .*\[wrong-result\]$/m);
    expect(stdout).toMatch(/element +is +expected\n +\[0, 0\] +0 +1\n(.*\n){5} +and 75 more/);
  });

  test('is not held against what an unwritten element happens to hold', () => {
    const { stdout } = text('--op Unwritten --input [1,2] --expect [12345,2]');
    expect(stdout).toContain('[?, 2]  1 never written');
    expect(stdout).toContain('Element [0] is never written, and 12345 is expected.');
  });

  test('of another shape is wrong', () => {
    const { findings } = json('--op Many --input [1,2] --expect [[1,2]]');
    expect(findings[0].message).toContain('has the shape [2], and [1, 2] is expected');
  });
});

describe('what did not run is no pass', () => {
  test.each([
    ['--op Refuses --input [1]', /nothing will do/],
    ['--op Refuses', /nothing will do/],
    ['--op OnDevice --input [1]', /CUDA/],
  ])('%s', (flags, reason) => {
    const { stdout, status } = text(flags);
    expect(stdout).toMatch(reason);
    expect(stdout).not.toMatch(/No findings|passed/);
    expect(status).not.toBe(0);
  });

  test('an error is a wrong result where outputs are expected, and only there', () => {
    const { findings, exit } = json('--op Refuses --input [1] --expect [1]');
    expect(findings).toMatchObject([{ rule: 'wrong-result', severity: 'error' }]);
    expect(findings[0].message).toMatch(
      /gives an error, and outputs are expected.*nothing will do/,
    );
    expect(exit).toBe(1);
    expect(json('--op Refuses --input [1]')).toMatchObject({ findings: [], exit: 2 });
  });

  test('a crash on an awkward size is only a hint, and the row does not say passed', () => {
    const { stdout, status } = text('--op Divides --input [1,2]');
    expect(stdout).toMatch(/^ {2}doubtful +test::Divides .*\[hint: plugin-crash\]$/m);
    expect(status).toBe(0);
  });

  test('with no runtime', () => {
    const { runs, exit } = json('--no-config --op Many --input [1]');
    expect(runs).toMatchObject([{ status: 'skipped', lacks: 'runtime' }]);
    expect(exit).toBe(2);
  });

  test('in SARIF', () => {
    const [invocation] = JSON.parse(text('--op OnDevice --input [1] --format sarif').stdout).runs[0]
      .invocations;
    expect(invocation.executionSuccessful).toBe(false);
    expect(invocation.toolExecutionNotifications[0].message.text).toContain('test::OnDevice');
  });

  test('for a plugin of another runtime', async () => {
    const library = await mxnetPlugin('add("op", unary);');
    const { stdout, status } = opvet(['run', library, '--op', 'op', '--input', '[1]']);
    expect(stdout).toMatch(/skipped +op\n.*MXNet/);
    expect(status).toBe(2);
  });
});

test.each([
  ['Overrun', 'kernel-memory', '[1, 2, 3]'],
  ['Divides', 'plugin-crash', '[[1, 2], [3, 4]]'],
])('the command in the finding of %s repeats it in a shell', (operator, rule, input) => {
  write("it's $HOME.json", casesText([{ name: 'a "b"; `c`', operator, inputs: [input] }]));
  for (const words of [
    ['--op', operator, '--input', input],
    ['--cases', "it's $HOME.json"],
  ]) {
    const { message } = json(words).findings.find((finding) => finding.rule === rule);
    const script = `opvet() { "$NODE" "$CLI" "$@" --format json; }; ${/opvet run .*/.exec(message)[0]}`;
    const env = { ...process.env, NODE: process.execPath, CLI: cli };
    const again = spawnSync('sh', ['-c', script], { cwd: folder, env, encoding: 'utf8' });
    expect(again.stderr).toBe('');
    expect(JSON.parse(again.stdout).findings.map((finding) => finding.rule)).toContain(rule);
  }
});

test.each([
  ['', ''],
  ['--config other.json --timeout 99', '--config other.json --timeout 99 '],
  ['--no-config --runtime runtime.so', '--no-config --runtime runtime.so '],
])('with "%s", that command is on its own line and has only the flags it needs', (flags, kept) => {
  const { stdout } = text(`--op Overrun --input [1] ${flags}`.trim());
  expect(stdout).toContain(
    `\n  To repeat it: opvet run libops.so ${kept}--op test::Overrun --input '[1]'\n`,
  );
});

describe('--save', () => {
  test('replaces other data only when told to, and never through a link', () => {
    write('precious', 'mine');
    mkdirSync(at('out'));
    symlinkSync(at('precious'), at('out/output_0.npy'));
    const refused = text('--op Many --input [1,2] --save out');
    expect(refused.stderr).toMatch(/Nothing was saved.*output_0\.npy.*--overwrite/);
    expect(refused.stdout).toContain('[1, 2]');
    expect(refused.status).toBe(2);

    expect(text('--op Many --input [1,2] --save out --overwrite').stdout).toContain(
      'Saved out/output_0.npy',
    );
    expect(valuesOf(readNpy(at('out/output_0.npy')))).toEqual([1, 2]);
    expect(readFileSync(at('precious'), 'utf8')).toBe('mine');
    expect(text('--op Many --input [1,2] --save out').status).toBe(0);
    expect(readdirSync(at('out'))).toEqual(['output_0.npy']);
  });

  test('gives each case a safe name of its own', () => {
    const names = ['../up', 'Up', 'nul'];
    write(
      'names.json',
      casesText(names.map((name) => ({ name, operator: 'Many', inputs: [[1]] }))),
    );
    expect(json('--cases names.json --save named').saved).toEqual(
      ['up.output_0.npy', 'Up.output_0~2.npy', 'nul_.output_0.npy'].map((name) =>
        at(`named/${name}`),
      ),
    );
    expect(existsSync(at('up.output_0.npy'))).toBe(false);
  });
});
