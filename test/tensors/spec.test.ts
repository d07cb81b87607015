import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { InputError } from '../../src/data/input-error';
import { elementTypes } from '../../src/tensors/element-types';
import { byteCount, valuesOf } from '../../src/tensors/elements';
import { parseExactJson } from '../../src/tensors/exact-json';
import { describeTensor } from '../../src/tensors/format';
import { argumentOf, specOf, tensorOf } from '../../src/tensors/spec';
import { readerOf } from '../../src/tensors/storage';
import { decodeTensorProto, encodeTensorProto } from '../../src/tensors/tensor-proto';

const make = (spec, types?, seed = 0) => tensorOf(spec, { folder: '/none', types, seed });
const names = elementTypes.map(({ name }) => name);

// prettier-ignore
test.each([
  ['[[1,2],[3,4.1]]', undefined, 'float[2, 2]', [1, 2, 3, 4.1]],
  [[1, 2], ['int32'], 'int32[2]', [1, 2]],
  [[1, 2], ['uint8', 'double'], 'double[2]', [1, 2]],
  [[1, 300], ['int8', 'uint16'], 'uint16[2]', [1, 300]],
  [7, ['any'], 'float[]', [7]],
  ['int64:7', undefined, 'int64[]', [7]],
  ['float32: [1, 2,]', undefined, 'float[2]', [1, 2]],
  ['[9007199254740993, -9223372036854775808]', undefined, 'int64[2]', ['9007199254740993', '-9223372036854775808']],
  ['[18446744073709551615]', undefined, 'uint64[1]', ['18446744073709551615']],
  ['[9007199254740993.0, 1e18]', ['int64'], 'int64[2]', ['9007199254740993', '1000000000000000000']],
  ['[100000000000000000000]', undefined, 'float[1]', [1e20]],
  ['[nan, -inf, Infinity, 1., .5, +2, 1.e-3]', undefined, 'float[7]', ['NaN', '-Infinity', 'Infinity', 1, 0.5, 2, 0.001]],
  ['[True, false]', undefined, 'bool[2]', [true, false]],
  [[1, 0], ['bool'], 'bool[2]', [true, false]],
  [`['a"b', "nan, it's"]`, undefined, 'string[2]', ['a"b', "nan, it's"]],
  [['NaN'], ['string'], 'string[1]', ['NaN']],
  ['"3x5"', undefined, 'string[]', ['3x5']],
  [{ values: 'x.npy' }, undefined, 'string[]', ['x.npy']],
  [{ type: 'int8', shape: [2, 2], values: [1, 2, 3, 4] }, undefined, 'int8[2, 2]', [1, 2, 3, 4]],
  ['{"shape": [3], "values": 0.5}', undefined, 'float[3]', [0.5, 0.5, 0.5]],
  ['[[], []]', undefined, 'float[2, 0]', []],
  ['0x3', ['int64'], 'int64[0, 3]', []],
  ['float16:[0.1, 65504, 0.15625]', undefined, 'float16[3]', [0.1, 65504, 0.15625]],
])('%j for the types %j is %s', (spec, types, description, values) => {
  const tensor = make(spec, types);
  expect([describeTensor(tensor), valuesOf(tensor)]).toEqual([description, values]);
});

// The bits are those of ONNX's pages on each type.
test.each([
  ['bfloat16:[1, -2, 1.00390625, 1.01171875, inf]', '803f00c0803f823f807f'],
  ['float8e4m3fn:[448, 464, -0.001953125, nan]', '7e7e817f'],
  ['float8e4m3fnuz:[240, -0, nan]', '7f0080'],
  ['float8e5m2:[57344, -inf, 1]', '7bfc3c'],
  ['float8e5m2fnuz:[57344, 1, nan]', '7f4080'],
  ['float8e8m0:[1, 2, nan]', '7f80ff'],
  ['float4e2m1:[6, -0.5, 2.5]', '9704'],
  ['int4:[1, -8, -1]', '810f'],
  ['uint2:[0, 1, 2, 3, 1]', 'e401'],
])('%s has the bytes %s', (spec, bytes) => {
  expect(Buffer.from(make(spec).data).toString('hex')).toBe(bytes);
});

// prettier-ignore
test.each([
  ['[[1,2],[3]]', undefined, 'ragged: the item at [1] is a list of 1, but the item at [0] is a list of 2.'],
  ['[1,[2]]', undefined, 'the item at [1] is a list of 1, but the item at [0] is one value'],
  ['[1,null]', undefined, 'the item at [1] is null'],
  ['[[1],[256]]', ['uint8'], '256 at [1, 0] is out of the range of uint8, which is 0 to 255.'],
  ['[9223372036854775808]', ['int64'], '9223372036854775808 at [0] is out of the range of int64'],
  ['[1.234567890123457e18]', ['int64'], 'is not exact. Write it with all its digits.'],
  ['int4:8', undefined, 'The value 8 is out of the range of int4, which is -8 to 7.'],
  ['[1.5]', ['int32'], '1.5 at [0] is not a whole number, as int32 needs'],
  ['[nan]', ['int32'], 'is not a whole number'],
  ['[1e39]', ['float'], 'out of the range of float.'],
  ['[1e400]', ['double'], 'out of the range of double.'],
  ['float16:65520', undefined, 'out of the range of float16'],
  ['float8e4m3fn:465', undefined, 'out of the range'],
  ['float8e4m3fn:inf', undefined, 'out of the range'],
  ['["1"]', ['float'], '"1" at [0] is not a number, as float needs'],
  ['[true]', ['float'], 'is not a number'],
  ['[2]', ['bool'], 'is not true or false'],
  ['[1]', ['string'], 'is not text in quotes'],
  ['int64:[1]', ['float', 'double'], 'The type is int64, but float or double is needed.'],
  ['flaot:[1]', undefined, 'no element type "flaot". The types are float, double'],
  ['complex64:[1]', undefined, 'cannot make a tensor of complex numbers'],
  ['[1]', ['complex64'], 'cannot make a tensor of type complex64'],
  ['int8:{"type": "uint8", "values": 1}', undefined, 'two types, int8 and uint8'],
  ['[1 2]', undefined, 'not valid JSON'],
  ['['.repeat(100_000), undefined, 'not valid JSON'],
  ['['.repeat(65) + ']'.repeat(65), undefined, 'at most 64 dimensions'],
  ['hello\x1b[2J', undefined, '"hello\\u001b[2J" is not a tensor'],
  ['3x-5', undefined, 'is not a tensor'],
  ['', undefined, 'is not a tensor'],
  ['x.npz', undefined, 'an archive of arrays'],
  ['x.npy', undefined, 'x.npy does not exist.'],
  [{ shape: [2, 2], values: [1, 2, 3] }, undefined, 'The shape [2, 2] needs 4 values, not 3.'],
  [{ shape: [2, 1], values: [[1, 2]] }, undefined, 'the values have the shape [1, 2]'],
  [{ shape: [-1] }, undefined, 'must be a list of sizes'],
  [{ dtype: 'float' }, undefined, 'no key "dtype"'],
  [{}, undefined, 'needs "values", a "shape", or both'],
  ['268435457x', undefined, 'float[268435457] is too large. The limit is 1 GB for a tensor.'],
  [{ shape: [300_000_000], values: 1 }, undefined, 'float[300000000] is too large'],
  ['0x99999999999x99999999999', undefined, 'is too large'],
  ['string:3000x3000', undefined, 'The limit is 4,000,000 strings'],
].map((row) => [row[2], ...row]))('refuses with: %s', (_, spec, types, message) => {
  expect(() => make(spec, types)).toThrow(InputError);
  expect(() => make(spec, types)).toThrow(message);
});

describe('a shape', () => {
  test('gives the values that it always gave, since cases files expect results from them', () => {
    expect(valuesOf(make('3x'))).toEqual([0.5636223, 0.10840982, 0.33317035]);
    expect(valuesOf(make('string:3x'))).toEqual(['E', 'apple', 'cat']);
    expect(make({ shape: [3] })).toEqual(make('3x'));
    expect(make('3x', undefined, 1)).not.toEqual(make('3x'));
  });

  test.each(names.filter((name) => name !== 'string'))('of %s varies from 0 to 1', (type) => {
    const values = valuesOf(make(`${type}:10x20`)).map(Number);
    expect(values.filter((value) => value >= 0 && value <= 1)).toHaveLength(200);
    expect(values.reduce((sum, value) => sum + value) / 200).toBeCloseTo(0.5, 0.7);
  });
});

const anyTensor = fc
  .tuple(fc.constantFrom(...names), fc.array(fc.nat(3), { maxLength: 3 }))
  .chain(([type, shape]) => {
    const length = type === 'string' ? byteCount('uint8', shape) : byteCount(type, shape);
    const sized = { minLength: length, maxLength: length };
    const text = fc.oneof(fc.string({ unit: 'binary' }), fc.constantFrom('NaN', '3x5', 'x.npy'));
    const data = type === 'string' ? fc.array(text, sized) : fc.uint8Array(sized);
    return data.map((each) => ({ type, shape, data: each }));
  });

function contents(tensor, exactly = (value) => value) {
  const read = readerOf(tensor);
  return [describeTensor(tensor), valuesOf(tensor).map((_, index) => exactly(read(index)))];
}

test('any tensor comes back from its argument, its spec in a file, and its TensorProto', () => {
  const withoutMinusZero = (value) => (value === 0 ? 0 : value);
  fc.assert(
    fc.property(anyTensor, fc.boolean(), (tensor, isTypeKnown) => {
      expect(contents(make(argumentOf(tensor)))).toEqual(contents(tensor));
      expect(decodeTensorProto(encodeTensorProto(tensor, 'x'))).toEqual(tensor);
      const types = isTypeKnown ? [tensor.type] : undefined;
      const saved = parseExactJson(JSON.stringify(specOf(tensor, types)));
      expect(contents(make(saved, types))).toEqual(contents(tensor, withoutMinusZero));
    }),
    { seed: 1, numRuns: 600, examples: [[make('float:[1e18]'), false]] },
  );
});

test('a spec is plain values where they tell the type', () => {
  expect(specOf(make('[[1, 2.5]]'))).toEqual([[1, 2.5]]);
  expect(specOf(make('int8:[1]'), ['int8'])).toEqual([1]);
  expect(specOf(make('int8:[1]'))).toEqual({ type: 'int8', values: [1] });
});
