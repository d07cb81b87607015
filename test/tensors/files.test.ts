import { readFileSync, truncateSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { InputError } from '../../src/data/input-error';
import { elementTypes } from '../../src/tensors/element-types';
import { valuesOf } from '../../src/tensors/elements';
import { writeNpy } from '../../src/tensors/npy';
import { npyHeader } from '../../src/tensors/npy-header';
import { tensorOf } from '../../src/tensors/spec';
import { encodeTensorProto, readNamedTensorProto } from '../../src/tensors/tensor-proto';
import { scratchFolder } from '../support/scratch';

const folder = scratchFolder({ 'folder.npy/x': '' });
const make = (spec, types?) => tensorOf(spec, { folder, types, seed: 0 });
const npy = (descr, shape, hex = '') =>
  Buffer.concat([npyHeader(descr, shape), Buffer.from(hex, 'hex')]);
const proto = (hex) => Buffer.from(hex.replaceAll(' ', ''), 'hex');

function read(name, bytes, prefix = '', types?) {
  writeFileSync(path.join(folder, name), bytes);
  return make(prefix + name, types);
}

test.each(elementTypes.map(({ name }) => name))('%s comes back from a .npy', (type) => {
  const tensor = make(`${type}:3x5`);
  writeNpy(path.join(folder, 'saved.npy'), tensor);
  expect(make('saved.npy', [type])).toEqual(tensor);
});

test('a file of another type is converted only when asked, and only if its values fit', () => {
  writeNpy(path.join(folder, 'doubles.npy'), make('double:[1, 2.5]'));
  expect(() => make('doubles.npy', ['float'])).toThrow(
    'doubles.npy holds double, but float is needed. To convert it, put float: before its name.',
  );
  expect(make('float:doubles.npy', ['float'])).toEqual(make('[1, 2.5]'));
  expect(() => make('int32:doubles.npy')).toThrow('2.5 at [1] is not a whole number');
});

test('bytes of no named type are read as the type that is given', () => {
  const bytes = npy('<V2', [2], '803f00c0');
  expect(valuesOf(read('raw.npy', bytes, 'bfloat16:'))).toEqual([1, -2]);
  expect(() => read('raw.npy', bytes, '', ['float'])).toThrow('bytes of no named type (<V2)');
});

test.each([
  ['floats, not packed', '0802 1001 25 0000803f 25 000000c0', [1, -2]],
  ['doubles', '100b 5208 000000000000f03f', [1]],
  ['int8', '0a0102 1003 2a0b ffffffffffffffffff01 05', [-1, 5]],
  ['float16', '100a 28 8078', [1]],
  ['int4', '0803 1016 2a03 8101 0f', [1, -8, -1]],
  ['int64', '0802 1007 38 8180808080808010 38 feffffffffffffffff01', ['9007199254740993', -2]],
  ['uint32', '100c 58 ffffffff0f', [4294967295]],
  ['uint64', '100d 58 ffffffffffffffffff01', ['18446744073709551615']],
  ['bools', '0802 1009 2a02 0100', [true, false]],
])('a TensorProto may keep %s in its typed field', (_, hex, values) => {
  expect(valuesOf(read('typed.pb', proto(hex)))).toEqual(values);
});

test('a TensorProto gives its name, and aligned values', () => {
  writeFileSync(path.join(folder, 'named.pb'), encodeTensorProto(make('[1, 2]'), 'odd'));
  const { name, tensor } = readNamedTensorProto(path.join(folder, 'named.pb'));
  expect([name, tensor.data.byteOffset, valuesOf(tensor)]).toEqual(['odd', 0, [1, 2]]);
});

// prettier-ignore
test.each([
  ['x.npy', 'is empty.', ''],
  ['x.npy', 'is not a .npy file', '1,2,3\n'],
  ['x.npy', 'is a Git LFS pointer', 'version https://git-lfs.github.com/spec/v1\n'],
  ['x.npy', 'has version 4.0', Buffer.from('\x93NUMPY\x04\x00\x00\x00\x00\x00', 'latin1')],
  ['x.npy', 'has a damaged header', Buffer.from('\x93NUMPY\x02\x00\xff\xff\xff\xff', 'latin1')],
  ['x.npy', 'has a damaged header', npy('<f4', [-1])],
  ['x.npy', 'is cut short: it has 130 bytes, and its header says 136', npy('<f4', [2], '0000')],
  ['x.npy', 'has more than one array, or is damaged', npy('|u1', [1], '0000')],
  ['x.npy', 'float[100000, 100000] is too large', npy('<f4', [100_000, 100_000])],
  ['x.npy', 'is too large', npy('<U999999999', [1])],
  ['x.npy', 'a string that is not UTF-8, at index 1', npy('|S1', [2], '61ff')],
  ['x.npy', 'a string that is not Unicode, at index 0', npy('<U1', [1], 'ffffffff')],
  ['x.pb', 'not a TensorProto', 'some text\n'],
  ['x.pb', 'it has 4 bytes of values, and float[2] needs 8', proto('0802 1001 4a04 0000803f')],
  ['x.pb', 'it has 0 bytes of values, and float[200000000] needs', proto('08 8084af5f 1001')],
  ['x.pb', 'float[4294967295] is too large', proto('08 ffffffff0f 1001')],
  ['x.pb', 'its strings do not fit string[2]', proto('0802 1008 3201 61')],
  ['x.pb', 'keeps its values in another file', proto('1001 7001')],
  ['x.pb', 'holds complex numbers', proto('100e')],
  ['x.pb', 'has element type 99', proto('1063')],
])('%s is refused: %s', (name, message, bytes) => {
  expect(() => read(name, bytes)).toThrow(message);
  expect(() => read(name, bytes)).toThrow(path.join(folder, name));
});

test('a folder, a file past the limit, and a place that cannot be written are refused', () => {
  expect(() => make('folder.npy')).toThrow('is not a regular file');
  writeFileSync(path.join(folder, 'huge.pb'), '');
  truncateSync(path.join(folder, 'huge.pb'), 3 * 2 ** 30);
  expect(() => make('huge.pb')).toThrow('is too large. The limit is 1 GB');
  expect(() => writeNpy(path.join(folder, 'none/x.npy'), make('1'))).toThrow('cannot be written');
});

test.each(['2x3', 'string:2x2'])('a file of %s never fails unexplained when damaged', (spec) => {
  writeNpy(path.join(folder, 'whole.npy'), make(spec));
  const files = {
    'x.npy': readFileSync(path.join(folder, 'whole.npy')),
    'x.pb': encodeTensorProto(make(spec)),
  };
  for (const [name, whole] of Object.entries(files)) {
    for (let length = 0; length < whole.length; length++)
      expect(() => read(name, whole.subarray(0, length))).toThrow(InputError);
    const change = fc.tuple(fc.nat(Math.min(whole.length - 1, 75)), fc.nat(255));
    const isReadOrRefused = ([at, byte]) => {
      try {
        return Array.isArray(valuesOf(read(name, Uint8Array.from(whole).with(at, byte))));
      } catch (error) {
        return error instanceof InputError;
      }
    };
    fc.assert(fc.property(change, isReadOrRefused), { seed: 1, numRuns: 150 });
  }
});
