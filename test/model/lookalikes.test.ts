// A file that is taken for a model is told for what it is.
import path from 'node:path';
import { gzipSync } from 'node:zlib';
import { expect, test } from 'vitest';
import { withModel } from '../../src/onnx/model-file';
import { scratchFolder } from '../support/scratch';
import { model, node } from './support/encode';

const net = model([node('Relu', ['x'], ['y'])]);
const bytes = (text) => Buffer.from(text, 'latin1');
const open = (content) =>
  withModel(path.join(scratchFolder({ 'net.onnx': content }), 'net.onnx'), async () => 'opened');

test.each([
  ['gzip', gzipSync(net)],
  ['bzip2', bytes('BZh91AY&SY\0')],
  ['xz', bytes('\xfd7zXZ\0\0')],
  ['Zstandard', bytes('\x28\xb5\x2f\xfd\0')],
  ['tar archive', bytes(`${'net.onnx'.padEnd(257, '\0')}ustar\0`)],
  ["protobuf's text format", 'ir_version: 8\ngraph {\n}\n'],
  ["protobuf's text format", '\ufeff# proto-file: onnx.proto\r\n\r\ngraph {\r\n}\r\n'],
  ["ONNX's text syntax", '<\n  ir_version: 8,\n  opset_import: ["" : 17]\n>\nnet () => () {}'],
  ["ONNX's JSON format", '{\n  "irVersion": "8",\n  "graph": {}\n}'],
  ['TensorFlow Lite', bytes('\x1c\0\0\0TFL3')],
  ['GGUF', bytes('GGUF\x03\0\0\0')],
  ['HDF5', bytes('\x89HDF\r\n\x1a\n')],
  ['safetensors', bytes('\x98\0\0\0\0\0\0\0{"weight"')],
  ['NumPy', bytes('\x93NUMPY\x01\0')],
  ['a text file', 'Not Found\n'],
])('%s', async (name, content) => {
  await expect(open(content)).rejects.toThrow(name);
});

test('a model opens whatever its names hold', async () => {
  const opened = Array.from({ length: 40 }, (_, shift) =>
    open(model([node('Relu', ['x'.repeat(230 + shift) + 'ustar'], ['y'])])),
  );
  expect(new Set(await Promise.all(opened))).toEqual(new Set(['opened']));
});
