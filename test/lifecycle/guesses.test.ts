import fc from 'fast-check';
import { expect, test } from 'vitest';
import { guessInputs } from '../../src/engine/run/guess';
import { requestOf } from '../../src/engine/run/request';
import { caseOfGuess, suggestCase } from '../../src/engine/run/suggest-case';
import { elementTypes } from '../../src/tensors/element-types';
import { valuesOf } from '../../src/tensors/elements';

const required = (type) => ({ type, arity: 'required' });
const operatorWith = (inputs, attributes = []) => ({
  domain: 'test',
  name: 'Op',
  inputs,
  outputs: [required('float')],
  attributes,
});
const read = (operator, json) =>
  requestOf({ ...JSON.parse(JSON.stringify(json)), folder: '.' }, [operator], 'ops.so');

test('every guess is a valid case, of the types and shapes that it claims', () => {
  const type = fc.constantFrom('any', ...elementTypes.map(({ name }) => name));
  const last = fc.record({
    type,
    arity: fc.constantFrom('required', 'optional', 'variadic'),
    minimum: fc.integer({ min: 1, max: 4 }),
  });
  const attribute = fc.record({
    name: fc.constantFrom('axis', 'eps', 'pads', 'kernelSize', 'mode', 'map', 'num_heads', 'x'),
    type: fc.constantFrom('float', 'int', 'string', 'floats', 'ints', 'tensor'),
    required: fc.boolean(),
  });
  const attributes = fc.uniqueArray(attribute, { selector: ({ name }) => name });
  fc.assert(
    fc.property(fc.array(type, { maxLength: 3 }), last, attributes, (types, end, asked) => {
      const operator = operatorWith([...types.map(required), end], asked);
      for (const guess of guessInputs(operator)) {
        const { inputs, subject } = read(operator, caseOfGuess(operator, guess));
        expect(inputs.map(({ type, shape }) => [type, shape])).toEqual(
          guess.map(({ type, shape }) => [type, shape]),
        );
        expect(subject.attributes.map(({ name, type }) => [name, type])).toEqual(
          asked.filter((each) => each.required).map(({ name, type }) => [name, type]),
        );
      }
    }),
    { seed: 1, numRuns: 100 },
  );
});

test('the first guess has an odd size, values that differ, and indices that are in range', () => {
  const operator = operatorWith([required('float'), required('int64')]);
  const [data, indices] = read(operator, suggestCase(operator)).inputs.map((each) =>
    valuesOf(each),
  );
  expect([data.length % 2, new Set(data).size]).toEqual([1, data.length]);
  expect(new Set(indices)).toEqual(new Set([0, 1, 2]));
});

test('a suggested case has the required attributes, and names its overload by type', () => {
  const operator = operatorWith(
    [required('double')],
    [
      { name: 'axis', type: 'int', required: true },
      { name: 'iouThreshold', type: 'float', required: true },
      { name: 'scale', type: 'float', required: false },
    ],
  );
  expect(suggestCase(operator)).toEqual({
    name: 'Op runs',
    operator: 'test::Op',
    attributes: { axis: 0, iouThreshold: 0.5 },
    inputs: ['double:3x5'],
  });
});

test('a suggested case starts from the guess that ran', () => {
  const operator = operatorWith([required('float')]);
  const image = { type: 'float', shape: [1, 3, 5, 7] };
  const run = { operator: 'test::Op', inputs: [image], outputs: [{ tensor: image }], findings: [] };
  expect(suggestCase(operator, [{ ...run, status: 'passed' }]).inputs).toEqual(['1x3x5x7']);
  expect(suggestCase(operator, [{ ...run, status: 'skipped' }]).inputs).toEqual(['3x5']);
});

test('an operator with no inputs has one guess', () => {
  expect(guessInputs(operatorWith([]))).toEqual([[]]);
});
