import { expect, test } from 'vitest';
import { awkwardSizes, withOtherValues } from '../../src/probe/onnxruntime/run/variants';
import { allocate } from '../../src/tensors/allocate';

const sizesOf = (...shapes) =>
  awkwardSizes(shapes.map((shape) => allocate('float', shape)))
    .filter(({ kind }) => kind !== 'long')
    .map((size) => size.shapes.map((shape) => shape.join('x')).join(' '));

test('sizes that were equal stay equal', () => {
  expect(sizesOf([2, 8], [8], [1])).toEqual([
    '0x8 8 1',
    '1x8 8 1',
    '3x37 37 1',
    '2x1 1 1',
    '2x0 0 1',
  ]);
});

test('a small last size that another input shares is not made smaller', () => {
  expect(sizesOf([3, 2], [7, 2])).toEqual(['0x2 7x2', '1x2 7x2', '3x37 7x37']);
});

test('scalars and single elements give no sizes', () => {
  expect([sizesOf([]), sizesOf([1], [1])]).toEqual([[], []]);
});

test('integer zeros may be indices, and are not changed', () => {
  expect(withOtherValues([allocate('int64', [3])])).toBeUndefined();
});
