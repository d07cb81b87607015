import { describe, expect, test } from 'vitest';
import { compareTensors } from '../../src/tensors/compare';
import { positionOf } from '../../src/tensors/elements';
import { formatTensor, summarizeTensor } from '../../src/tensors/format';
import { tensorOf } from '../../src/tensors/spec';

const make = (spec) => tensorOf(spec, { folder: '.', seed: 0 });

// prettier-ignore
test.each([
  ['[1, 1000, 0]', '[1.000005, 1000.005, 5e-7]', undefined, []],
  ['[1, 1000, 0]', '[1.0001, 1000.1, 1e-5]', undefined, [1, 0, 2]],
  ['[nan, inf, -inf, -0]', '[nan, inf, -inf, 0]', { relative: 0, absolute: 0 }, []],
  ['[5, nan, 1, inf, 1e38]', '[1e10, 1, nan, -inf, inf]', { relative: 2 }, [1, 2, 3, 4]],
  ['[1, 2]', '[1.05, 2.2]', { absolute: 0.1 }, [1]],
  ['double:[1]', 'double:[1.000001]', undefined, [0]],
  ['float16:[1, 1]', 'float16:[1.001, 1.01]', undefined, [1]],
  ['bfloat16:[1, 1]', 'bfloat16:[1.008, 1.05]', undefined, [1]],
  ['int64:[9007199254740993]', 'int64:[9007199254740992]', { relative: 0.1 }, [0]],
  ['uint8:[1, 1, 0]', 'uint8:[2, 3, 255]', { absolute: 1 }, [2, 1]],
  ['[true, false]', '[true, true]', { absolute: 5 }, [1]],
  ['["a", "1"]', '["a", "1.0"]', { absolute: 5 }, [1]],
  ['0x3', '0x3', undefined, []],
])('%s against %s within %j is wrong at %j, the worst first', (actual, expected, tolerance, wrong) => {
  const difference = compareTensors(make(actual), make(expected), tolerance);
  if (wrong.length === 0) return expect(difference).toBeUndefined();
  expect(difference).toMatchObject({ in: 'values', count: wrong.length, worst: wrong[0] });
  expect([...difference.wrong.keys()].filter((at) => difference.wrong[at])).toEqual(wrong.toSorted());
});

test('another type or shape is a difference of its own', () => {
  expect(compareTensors(make('[1]'), make('double:[1]'))).toEqual({ in: 'type' });
  expect(compareTensors(make('[1]'), make('1'))).toEqual({ in: 'shape' });
  expect(compareTensors(make('0x2'), make('0x3'))).toEqual({ in: 'shape' });
});

test('an index has a position in each dimension', () => {
  expect([positionOf([2, 3, 4], 23), positionOf([], 0)]).toEqual([[1, 2, 3], []]);
});

describe('a tensor as text', () => {
  test.each([
    ['0.1', '0.1'],
    ['[[1, 2], [nan, -inf]]', '[[1, 2], [NaN, -Infinity]]'],
    ['uint64:[18446744073709551615]', '[18446744073709551615]'],
    [['a\n\x1b\x9b\u202e'], '["a\\n\\u001b\\u009b\\u202e"]'],
    ['1000000x0', '[]'],
  ])('of %j is %s', (spec, text) => expect(formatTensor(make(spec))).toBe(text));

  test('has the corners and a summary of a large one', () => {
    const values = Array.from({ length: 1000 }, (_, index) => (index === 500 ? 'NaN' : index));
    expect(formatTensor(make({ shape: [2, 500], values })).split('\n')).toEqual([
      '[[0, 1, 2, ..., 497, 498, 499], [NaN, 501, 502, ..., 997, 998, 999]]',
      '1,000 elements, from 0 to 999, mean 499.499, 1 NaN',
    ]);
    expect(summarizeTensor(make('[inf]'))).toBe('1 element, 1 infinite');
    expect(summarizeTensor(make('[true, true, false]'))).toBe('3 elements, 2 true');
  });

  test.each(['100x', '100x1', '9x9x9x9x9', `${'2x'.repeat(16)}2`, 'string:50x50'])(
    'of %s stays short',
    (spec) => expect(formatTensor(make(spec)).length).toBeLessThan(4000),
  );
});
