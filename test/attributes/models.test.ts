import path from 'node:path';
import { beforeAll, expect, test } from 'vitest';
import { checkModel } from '../../src/engine/model/check-model';
import { operatorNodes } from '../../src/engine/model/operator-nodes';
import { message, model, node } from '../model/support/encode';
import { libraryOf } from '../model/support/operators';
import { opvet, opvetJson } from '../support/cli';
import { inspect } from '../support/inspect';
import { scratchFolder } from '../support/scratch';
import { kernelLibrary } from './support/kernels';
import { cases, kernels } from './support/model-cases';
import { attribute, functionWith, opsets } from './support/models';

const saved = (bytes) => path.join(scratchFolder({ 'net.onnx': bytes }), 'net.onnx');
let library;

beforeAll(async () => {
  ({ library } = await inspect(kernelLibrary(kernels), { timeoutSeconds: 600 }));
});

test.each(cases)('%s', async (_title, bytes, severities) => {
  const { findings } = await checkModel(saved(bytes), [library]);
  expect(findings.map(({ rule, severity }) => [rule, severity])).toEqual(
    severities.map((severity) => ['attribute-mismatch', severity]),
  );
});

test('the command names the node, the attribute and the fix', () => {
  const attributes = [attribute.int('scale', 3)];
  const file = saved(model([node('test::Scale', ['x'], ['y'], { name: 'double', attributes })]));
  const { status, stdout } = opvet(['model', file, library.path, '--timeout', '600']);
  expect(status).toBe(1);
  expect(stdout).toMatch(/test::Scale +mismatched.*\n.*Attribute +has "scale" as int, needs float/);
  expect(stdout.replace(/\s+/g, ' ')).toMatch(/it is int in node "double"\..* Give it as float\./);
});

test('attributes that are not known are skipped, not passed', () => {
  const file = saved(model([node('test::Opaque')]));
  const { findings, skipped } = opvetJson(['model', file, library.path, '--timeout', '600']);
  expect(findings).toEqual([]);
  expect(skipped).toEqual([
    {
      path: file,
      reason: expect.stringMatching(/^The attributes of test::Opaque were not checked/),
    },
  ]);
});

test("reads each distinct node's attributes, also through a function", async () => {
  const { float, floats, int, ints, reference, string, strings } = attribute;
  const many = [
    float('scale', 0.5),
    int('axis', -(2 ** 53)),
    ints('i', [1, -2]),
    floats('f', [1.5, 2]),
    string('s', 'é'),
  ];
  const use = (output, attributes, name = 'test::Scale') =>
    node(name, ['x'], [output], { attributes });
  const block = functionWith('local::Block', [use('y', [reference('scale', 'float', 'factor')])]);
  const bytes = model(
    [
      use('a', many),
      use('b', many),
      use('c', [float('factor', 7)], 'local::Block'),
      use('d', [float('factor', 8)], 'local::Block'),
      use('y', [string('key', Buffer.of(255)), strings('list', ['a'])], 'test::Opaque'),
    ],
    { functions: [block], opsets },
  );
  const nodes = await operatorNodes(saved(bytes), library.operators);
  const values = nodes.map(({ attributes }) => attributes.map(({ value }) => value));
  expect(values).toEqual([[0.5, -(2n ** 53n), [1n, -2n], [1.5, 2], 'é'], [7], [8], []]);
  expect(nodes[0].operator).toBe(library.operators[0]);
  expect(nodes[3].unread).toEqual(['key', 'list']);
});

test('reads small constants, and only the shapes of the rest', async () => {
  const inputs = ['float', 'float', 'float', 'int64', 'float?', 'float?'];
  const { operators } = (await inspect(libraryOf([['test::Many', inputs]]))).library;
  const weight = (name, size) =>
    message({ 1: [size, 2], 2: 1, 8: name, 9: Buffer.alloc(size * 8) });
  const dimensions = [message({ 2: 'batch' }), message({ 1: 3 })];
  const shaped = message({
    1: 'in',
    2: message({ 1: message({ 1: 1, 2: message({ 1: dimensions }) }) }),
  });
  const nodes = [
    node('Relu', ['in'], ['active']),
    node('Constant', [], ['sizes'], { attributes: [attribute.ints('value_ints', [5])] }),
    node('test::Many', ['active', 'small', 'large', 'sizes', '', 'x'], ['y']),
  ];
  const graph = message({
    1: nodes,
    5: [weight('small', 1), weight('large', 2 ** 18)],
    11: shaped,
  });
  const imports = Object.entries(opsets).map(([domain, version]) =>
    message({ 1: domain, 2: version }),
  );
  const [found] = await operatorNodes(saved(message({ 1: 8, 7: graph, 8: imports })), operators);

  const constant = (type, shape, bytes) => ({
    type,
    shape,
    tensor: { type, shape, data: Uint8Array.from(bytes) },
  });
  expect(found.inputs).toEqual([
    { type: 'float', shape: [undefined, 3] },
    constant('float', [1, 2], new Array(8).fill(0)),
    { type: 'float', shape: [2 ** 18, 2] },
    constant('int64', [1], [5, 0, 0, 0, 0, 0, 0, 0]),
    undefined,
    {},
  ]);
  expect(found.outputCount).toBe(1);
});
