// Whatever a command was asked for and did not check shows in text, in JSON and in SARIF.
import { execFileSync } from 'node:child_process';
import { symlinkSync } from 'node:fs';
import path from 'node:path';
import { beforeAll, expect, test } from 'vitest';
import { buildExamples } from '../../scripts/examples.mjs';
import { resolveConfiguration } from '../../src/engine';
import { reportOn } from '../../src/engine/inspect-paths';
import { model, node } from '../model/support/encode';
import { opvet } from '../support/cli';
import { inEachFormat } from '../support/formats';
import { describeWith } from '../support/needs';
import { oneNodeModel } from '../support/one-node';
import { ortPlugin } from '../support/plugins';
import { npmRuntime } from '../support/runtimes';
import { scratchFolder } from '../support/scratch';

const cwd = scratchFolder({
  'src/a.c': 'int a;',
  'linking/b.c': 'int b;',
  'empty/notes.txt': '',
  'huge/huge.c': ' '.repeat(3 * 2 ** 20),
  'mixed/libpointer.so': 'version https://git-lfs.github.com/spec/v1\n',
  'sound/libscript.so': 'INPUT(libplugin.so)\n',
  'untyped.onnx': model([node('Relu', ['x'], ['t']), node('test::Only', ['u'], ['y'])]),
  'built-in.onnx': oneNodeModel({
    operator: 'Relu',
    domain: '',
    opset: 14,
    inputs: [{ name: 'x', type: 1 }],
    outputs: [{ name: 'y', type: 1 }],
  }),
  'none.opvet.json': '{ "version": 1, "cases": [] }',
  'bad-runtime.json': '{ "runtime": "src/a.c" }',
});
const at = (name) => path.join(cwd, name);
const options = { cwd, env: { ...process.env, CONDA_PREFIX: '', VIRTUAL_ENV: '' } };

beforeAll(async () => {
  await Promise.all([
    ortPlugin(undefined, { folder: at('sound') }),
    ortPlugin('abort();', { folder: cwd, name: 'crashes.so' }),
    ortPlugin('signal(SIGUSR1, (void (*)(int))one); ADD(new_op("Only"));', {
      folder: cwd,
      name: 'handler.so',
    }),
    buildExamples(at('examples')),
  ]);
  execFileSync('mkfifo', [at('pipe.c')]);
  symlinkSync('../src', at('linking/shared'));
  symlinkSync('gone.c', at('linking/dangling.c'));
  symlinkSync('../sound/libplugin.so', at('mixed/libplugin.so'));
  symlinkSync('libgone.so.1', at('mixed/libgone.so'));
  symlinkSync('.', at('src/loop'));
  symlinkSync('..', at('src/up'));
});

function expectSaid(line, exit, ...phrases) {
  const { exits, isSuccessful, ...formats } = inEachFormat(line.split(' '), options);
  expect([exits, isSuccessful]).toEqual([[exit], exit !== 2]);
  for (const said of Object.values(formats))
    for (const phrase of phrases) expect(said).toMatch(phrase);
  return formats;
}

test.each([
  ['lint src pipe.c empty', 0, ['not a regular file', 'has no C, C++ or CUDA source']],
  ['lint linking', 0, ['link to a folder elsewhere', 'link that leads nowhere']],
  ['lint huge', 2, ['No file could be checked']],
  ['inspect mixed empty', 0, ['Git LFS pointer', 'leads nowhere', 'no plugin in it']],
  ['inspect sound --entry RegisterMyOps', 0, ['No library in it exports RegisterMyOps']],
  ['inspect crashes.so --rule plugin-crash=off', 0, ['crashed']],
  ['check sound', 2, ['add --allow-skipped']],
  ['check sound --allow-skipped --require-run', 2, ['test::Only did not run']],
  ['check crashes.so --rule plugin-crash=off', 2, ['No check could be run']],
  ['check handler.so --allow-skipped --rule unsafe-unload=off', 0, [/not pass|"failed"/]],
  [
    'check sound --allow-skipped --model built-in.onnx --cases none.opvet.json',
    0,
    ['None of its nodes', 'It has no case'],
  ],
  ['model untyped.onnx sound', 0, ['were not compared']],
  ['run sound --op Only', 2, ['gave no verdict']],
  ['trace false', 0, ['exited with status 1', 'No libonnxruntime was loaded']],
  ['self-test --config bad-runtime.json', 2, ['a.c', 'An earlier step failed']],
])('%s exits with %i and says why', (line, exit, phrases) => {
  expectSaid(line, exit, ...phrases);
});

test('the last line does not pass over a crash whose rule is off', () => {
  const { stdout } = opvet(['inspect', 'crashes.so', '--rule', 'plugin-crash=off'], options);
  expect(stdout).toMatch(/No findings in 1 library; 1 library did not load\.\n$/);
});

test('an unmet --require-run is told in the log when the report goes elsewhere', () => {
  const { stderr } = opvet(['check', 'sound', '--require-run', '--output', 'report'], options);
  expect(stderr).toBe('opvet: test::Only did not run, and --require-run was given.\n');
});

test('check refuses a file that is no model, even with no runtime to run it', () => {
  const { status, stderr } = opvet(
    ['check', 'sound', '--allow-skipped', '--model', 'src/a.c'],
    options,
  );
  expect([status, stderr]).toEqual([2, expect.stringContaining('not an ONNX model')]);
});

test('a library that is only read, as some are on macOS, is listed as skipped', async () => {
  const read = (inspector, target) => inspector.read(target.path, target.settings);
  expect(await reportOn([at('sound')], resolveConfiguration({}), undefined, read)).toMatchObject({
    skipped: [{ path: at('sound/libplugin.so'), reason: expect.stringContaining('not loaded') }],
  });
});

test.each(['lint src', 'inspect sound', 'self-test'])('%s has nothing to confess', (line) => {
  const { text, json, sarif } = expectSaid(line, 0);
  expect(text + sarif).not.toMatch(/skipped|did not/i);
  expect(JSON.parse(json)).not.toHaveProperty('incomplete');
});

describeWith({ 'onnxruntime-node for Linux': npmRuntime }, 'with a runtime', () => {
  test("a model's run that uses no operator of the library says so", () => {
    const line = `run examples --model built-in.onnx --runtime ${npmRuntime}`;
    expectSaid(line, 0, 'uses none of its operators');
  });
});
