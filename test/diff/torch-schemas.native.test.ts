// Opvet's verdict on two schemas is PyTorch's own.
import { execFileSync } from 'node:child_process';
import path from 'node:path';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { whyIncompatible } from '../../src/runtimes/torch/compare/compatibility';
import { describeWith } from '../support/needs';
import { newTorch } from '../torch/support';

/** Each type, with the defaults that it may have. */
const types = {
  Tensor: [],
  'Tensor?': ['None'],
  'Tensor(a!)': [],
  'Tensor(a)': [],
  'Tensor[]': [],
  'Tensor?[]': [],
  'Tensor(b!)[]': [],
  int: ['1', '2'],
  'int?': ['None', '1'],
  SymInt: ['1'],
  'int[]': ['[]', '[1, 2]'],
  'int[2]': ['1', '[1, 2]'],
  'SymInt[]': ['[]'],
  'int[]?': ['None'],
  float: ['1.0', '0.5'],
  'float?': ['None'],
  Scalar: ['1', '0.5'],
  'Scalar?': ['None'],
  bool: ['True', 'False'],
  str: ['"a, b=)"', '"c"'],
  ScalarType: [],
  'ScalarType?': ['None'],
  Device: [],
  '(int, int)': [],
  '(Scalar, int?)': [],
  'Dict(str, int)': [],
  Any: [],
};

const { constantFrom: anyOf } = fc;
const type = anyOf(...Object.keys(types));
const fallback = (name) => anyOf('', ...types[name].map((value) => `=${value}`));
const parameter = type.chain((name) => fc.record({ type: anyOf(name), fallback: fallback(name) }));

const schema = fc.record({
  plain: fc.array(parameter, { maxLength: 3 }),
  keyed: fc.array(parameter, { maxLength: 2 }),
  results: fc.array(fc.record({ type, name: anyOf('', '', ' r') }), { maxLength: 2 }),
});

const edit = fc.tuple(
  anyOf('plain', 'keyed', 'results'),
  anyOf('swap', 'swap', 'add', 'lead', 'drop', 'key'),
  parameter,
  fc.nat(2),
);

function edited(old, [part, how, item, at]) {
  const list = old[part];
  const fresh = { ...item, name: part === 'results' ? '' : ' added' };
  if (how === 'key')
    return { ...old, plain: old.plain.slice(0, -1), keyed: [...old.plain.slice(-1), ...old.keyed] };
  const lists = {
    swap: list.map((each, index) =>
      index === at % list.length ? { ...item, name: each.name } : each,
    ),
    add: [...list, fresh],
    lead: [fresh, ...list],
    drop: list.slice(0, -1),
  };
  return { ...old, [part]: lists[how] };
}

function textOf({ plain, keyed, results }) {
  const words = (list) => list.map((each) => each.type + each.name + each.fallback);
  const all = [...words(plain), ...(keyed.length > 0 ? ['*', ...words(keyed)] : [])];
  return `my::f(${all.join(', ')}) -> (${results.map((each) => each.type + each.name).join(', ')})`;
}

const named = (list, prefix) => list.map((each, at) => ({ ...each, name: ` ${prefix}${at}` }));

const script = `
import json, sys, torch
def judge(old, new):
    try:
        old, new = map(torch._C.parse_schema, (old, new))
    except RuntimeError:
        return None
    try:
        return [str(old), str(new), new.is_backward_compatible_with(old)]
    except IndexError:
        return [str(old), str(new), False]
print(json.dumps([judge(*pair) for pair in json.load(sys.stdin)]))`;

describeWith(newTorch.needs, 'against PyTorch', () => {
  test('generated pairs of schemas get the same verdict', () => {
    const generated = fc
      .sample(fc.tuple(schema, edit), { seed: 17, numRuns: 3000 })
      .map(([bare, change]) => {
        const old = { ...bare, plain: named(bare.plain, 'p'), keyed: named(bare.keyed, 'k') };
        return [old, edited(old, change)].map(textOf);
      });
    const ofTypes = Object.keys(types).flatMap((old) =>
      Object.keys(types).map((latest) => [old, latest].map((each) => `my::f(${each} x) -> ()`)),
    );
    const input = JSON.stringify([...ofTypes, ...generated]);
    const said = execFileSync(
      path.join(newTorch.prefix, 'bin/python'),
      ['-Wignore', '-c', script],
      { input, maxBuffer: 1 << 26 },
    );
    const verdicts = JSON.parse(said).filter((each) => each && each[0] !== each[1]);

    expect(
      verdicts.filter(([old, latest, holds]) => holds === Boolean(whyIncompatible(old, latest))),
    ).toEqual([]);
    for (const holds of [true, false])
      expect(verdicts.filter((each) => each[2] === holds).length).toBeGreaterThan(200);
  });
});
