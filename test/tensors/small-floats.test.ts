import { f16round, getFloat16 } from '@petamoriken/float16';
import { expect, test } from 'vitest';
import { elementTypes } from '../../src/tensors/element-types';
import { smallFloat } from '../../src/tensors/small-floats';
import { rounderOf } from '../../src/tensors/storage';

const allBits = (bits) => Array.from({ length: 2 ** bits }, (_, index) => index);

test('every float16 is read, and each tie and its neighbours rounded, as another library does', () => {
  const { decode } = smallFloat('float16');
  const round = rounderOf('float16');
  const view = new DataView(Uint16Array.from(allBits(16)).buffer);
  const misread = allBits(16).filter(
    (at) => !Object.is(decode(at), getFloat16(view, at * 2, true)),
  );
  const ties = allBits(15).map((at) => (decode(at) + decode(at + 1)) / 2);
  const misrounded = ties
    .flatMap((tie) => [tie, -tie * (1 - 2 ** -52), tie * (1 + 2 ** -52)])
    .filter((value) => !Object.is(round(value), f16round(value)));
  expect([misread, misrounded]).toEqual([[], []]);
});

test.each(elementTypes.filter(({ name }) => smallFloat(name)))(
  'every $name comes back from its value, and from the doubles beside it',
  ({ name, bits }) => {
    const { decode, encode } = smallFloat(name);
    const comesBack = (at) =>
      [1, 1 - 2 ** -52, 1 + 2 ** -52].every((factor) => encode(decode(at) * factor) === at);
    expect(allBits(bits).filter((at) => !Number.isNaN(decode(at)) && !comesBack(at))).toEqual([]);
    expect(encode(1e300)).toBeUndefined();
  },
);
