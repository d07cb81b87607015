// Models with and without a fault in an attribute: title, bytes, and the severities of the findings.
import { branching, model, node } from '../../model/support/encode';
import { attribute, functionWith, opsets } from './models';

const { float, int, ints, reference, string } = attribute;

export const kernels = {
  Scale: 'NEED(get_float("scale")); get_int("axis");',
  Either: 'if (get_int("alpha")) NEED(get_float("alpha"));',
  Clip: 'NEED(get_int("clip")); if (integer) NEED(get_float("limit"));',
  Opaque: 'NEED(get_string("key")); if (strlen(text) != 40) REFUSE("no");',
};

const use = (operator, attributes, output = 'y') => node(operator, ['x'], [output], { attributes });
const scale = (...attributes) => use('test::Scale', attributes);
const inBranch = (...attributes) =>
  model([branching([use('test::Scale', attributes, 'r')], 'r')], {
    inputs: { x: 'float', flag: 'bool' },
  });

const passing = [scale(reference('scale', 'float', 'factor'))];
const block = functionWith('local::Block', passing, { names: ['factor'] });
const withDefault = functionWith('local::Block', passing, { defaults: [float('factor', 2)] });
const outer = functionWith(
  'local::Outer',
  [use('local::Block', [reference('factor', 'float', 'f')])],
  {
    names: ['f'],
  },
);
/** The runtime infers no type through a function with a custom operator in it. */
function calling(functions, ...nodes) {
  const types = { outputs: { y: 'float' }, values: nodes.length > 1 ? { unused: 'float' } : {} };
  return model(nodes, { functions, opsets, ir: 9, ...types });
}
const call = (attributes, output = 'y') => use('local::Block', attributes, output);

export const cases = [
  ['all that is required', model([scale(float('scale', 3))]), []],
  ['one that is never asked for', model([scale(float('scale', 3), string('note', 'a'))]), []],
  ['a required one missing', model([scale(int('axis', 1))]), ['error']],
  ['an integer for a required float', model([scale(int('scale', 3))]), ['error']],
  [
    'a float for an optional integer',
    model([scale(float('scale', 3), float('axis', 1))]),
    ['warning'],
  ],
  [
    'a list for an optional integer',
    model([scale(float('scale', 3), ints('axis', [1]))]),
    ['warning'],
  ],
  ['the first of two types', model([use('test::Either', [int('alpha', 1)])]), []],
  ['the second of two types', model([use('test::Either', [float('alpha', 1)])]), []],
  ['neither of two types', model([use('test::Either', [string('alpha', '1')])]), ['error']],
  ['one that a flag makes needless', model([use('test::Clip', [int('clip', 0)])]), []],
  ['given in a subgraph', inBranch(float('scale', 3)), []],
  ['missing in a subgraph', inBranch(), ['error']],
  ['passed by a call', calling([block], call([float('factor', 3)])), []],
  ['not passed by a call', calling([block], call([])), ['error']],
  ['passed as an integer', calling([block], call([int('factor', 3)])), ['error']],
  ["a function's default", calling([withDefault], call([])), []],
  [
    'passed by one call and not the next',
    calling([block], call([float('factor', 3)], 'unused'), call([])),
    ['error'],
  ],
  [
    'passed through two functions',
    calling([block, outer], use('local::Outer', [float('f', 3)])),
    [],
  ],
  ['not passed through two functions', calling([block, outer], use('local::Outer', [])), ['error']],
];
