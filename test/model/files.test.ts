// Models that are huge, odd or broken.
import { execFileSync } from 'node:child_process';
import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { checkModel } from '../../src/engine/model/check-model';
import { InputError } from '../../src/data/input-error';
import { cli } from '../support/cli';
import { inspect } from '../support/inspect';
import { describeWith } from '../support/needs';
import { ortPlugin } from '../support/plugins';
import { scratchFolder } from '../support/scratch';
import { cases, libraries } from './cases';
import { attribute, graph, localFunction, message, model, node } from './support/encode';
import { writeHeavyModel } from './support/heavy';
import { libraryOf } from './support/operators';

const folder = scratchFolder();
const file = path.join(folder, 'model.onnx');
const { library } = await inspect(libraryOf(libraries.main));

function check(bytes, options) {
  writeFileSync(file, bytes);
  return checkModel(file, [library], options);
}

const times = (count, make) => Array.from({ length: count }, (_, index) => make(index));
const whole = model([node('test::Twice')]);
const opsets = { '': 17, local: 1, test: 1 };
const nest = (inner) =>
  node('If', ['x'], ['y'], { attributes: attribute.graph('then_branch', graph([inner], {})) });

test.each([
  ['nothing', '', 'is empty'],
  ['text', 'import torch\n', 'is not an ONNX model'],
  ['JSON', '{"nodes": []}', 'is not an ONNX model'],
  ['a pointer', 'version https://git-lfs.github.com/spec/v1\noid sha256:0\n', 'git lfs pull'],
  ['a web page', '\n<!DOCTYPE html>', 'is a web page'],
  ['a checkpoint', 'PK\x03\x04data.pkl', 'is a zip archive'],
  ['the ORT format', '\x14\0\0\0ORTM', 'is in the ORT format'],
  ['a library', readFileSync(library.path), 'Name the model first'],
  ['half a model', whole.subarray(0, 20), 'is cut short: it has 20 bytes'],
  [
    'a model and then zeros',
    Buffer.concat([whole, Buffer.alloc(9)]),
    `is damaged at byte ${whole.length}`,
  ],
  ['no graph', message({ 1: 8 }), 'has no graph'],
  ['no imports', model([node('Relu')], { opsets: {} }), 'imports no opset'],
  ['a node with no operator', model([node('')]), 'names no operator'],
  ['endless nesting', model([times(500, () => 0).reduce(nest, node('Relu'))]), 'over 100 levels'],
  [
    'too many operators',
    model(times(2001, (index) => node(`x::N${index}`))),
    'over 2,000 different',
  ],
  [
    'recursion',
    model([node('local::F')], {
      opsets,
      functions: localFunction('local::F', [node('local::F')], opsets),
    }),
    'calls itself, local::F',
  ],
])('a file that holds %s gets a clear error', async (_, bytes, cause) => {
  const error = await check(bytes).catch((thrown) => thrown);
  expect(error).toBeInstanceOf(InputError);
  expect(error.message).toContain(cause);
});

test('so does a path that leads to no file', async () => {
  const pipe = path.join(folder, 'pipe.onnx');
  execFileSync('mkfifo', [pipe]);
  await expect(checkModel(pipe, [])).rejects.toThrow('is not a file');
  await expect(checkModel(folder, [])).rejects.toThrow('is not a file');
  await expect(checkModel(`${file}.gone`, [])).rejects.toThrow('There is no file');
});

test('external data is not needed', async () => {
  const external = message({ 2: 7, 8: 'w', 13: message({ 1: 'location', 2: 'gone.bin' }), 14: 1 });
  const { findings } = await check(model([node('test::Twice', ['w'])], { initializers: external }));
  expect(findings).toMatchObject([{ message: expect.stringContaining('(int64)') }]);
});

test('functions that each call the next twice are walked once', async () => {
  const functions = times(60, (index) => {
    const next = index < 59 ? `local::F${index + 1}` : 'test::Twice';
    return localFunction(`local::F${index}`, [node(next, ['x'], ['t']), node(next, ['t'])], opsets);
  });
  const { model: checked } = await check(model([node('local::F0')], { opsets, functions }));
  expect(checked).toMatchObject({ nodes: 121, operators: [{ status: 'supplied', nodes: 2 }] });
});

test('a long check can be cancelled', async () => {
  const controller = new AbortController();
  const checking = check(model(times(20_000, () => node('Relu'))), { signal: controller.signal });
  setImmediate(() => controller.abort(new Error('enough')));
  await expect(checking).rejects.toThrow('enough');
});

describeWith({ Linux: existsSync('/proc/self/io') }, '1.5 GB of weights', () => {
  test('are neither read nor held', async () => {
    // The count takes in each child. A library that adapts to its runtime would cost several.
    const plain = await ortPlugin('static Named op; ADD(fill(&op, "Twice"));');
    const heavy = writeHeavyModel(path.join(folder, 'heavy.onnx'), 1.5e9);
    const output = path.join(folder, 'report.json');
    const account = `import { readFileSync } from 'node:fs';
      process.on('exit', () => console.log(readFileSync('/proc/self/io') + readFileSync('/proc/self/status')));`;
    const args = ['model', heavy, plain, '--format', 'json', '--output', output];
    const usage = execFileSync(process.execPath, [
      '--import',
      `data:text/javascript,${account}`,
      cli,
      ...args,
    ]);
    const figure = (name) => Number(new RegExp(`${name}:\\s*(\\d+)`).exec(usage)[1]);
    expect(JSON.parse(readFileSync(output)).model.operators).toMatchObject([
      { name: 'Twice', status: 'supplied', untypedNodes: 0 },
    ]);
    expect(figure('rchar')).toBeLessThan(30e6);
    expect(figure('VmHWM')).toBeLessThan(150 * 1024);
  });
});

const models = fc.constantFrom(...cases.map(([, bytes]) => bytes));
const outcomeOf = (bytes) =>
  check(bytes).then(
    () => 'result',
    (error) => (error instanceof InputError && error.message.startsWith(file) ? 'error' : error),
  );

test('a model that is cut anywhere gives a result or a clear error', async () => {
  const property = fc.asyncProperty(models, fc.nat(), async (bytes, at) => {
    const length = at % bytes.length;
    // A cut between the last fields leaves a smaller model that is whole.
    const isInGraph = length < bytes.indexOf('graph');
    expect(isInGraph ? ['error'] : ['result', 'error']).toContain(
      await outcomeOf(bytes.subarray(0, length)),
    );
  });
  await fc.assert(property, { seed: 5, numRuns: 1500 });
});

test('so does a model with bytes changed, added or removed', async () => {
  const edit = fc.tuple(fc.nat(), fc.nat(2), fc.uint8Array({ maxLength: 2 }));
  const seen = new Set();
  const property = fc.asyncProperty(
    models,
    fc.array(edit, { minLength: 1, maxLength: 3 }),
    async (bytes, edits) => {
      const changed = [...bytes];
      for (const [at, removed, added] of edits)
        changed.splice(at % bytes.length, removed, ...added);
      const outcome = await outcomeOf(Buffer.from(changed));
      seen.add(outcome);
      expect(['result', 'error']).toContain(outcome);
    },
  );
  await fc.assert(property, { seed: 5, numRuns: 4000 });
  expect(seen.size).toBe(2);
});
