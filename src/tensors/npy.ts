// NumPy's .npy files.
import { closeSync, openSync, writeFileSync } from 'node:fs';
import { InputError, messageOf } from '../data/input-error';
import { withCommas } from '../data/numbers';
import { elementCount } from '../data/tensor';
import type { Tensor } from '../data/tensor';
import { checkSize, largestTensorBytes, sizeLimit } from './allocate';
import { elementType } from './element-types';
import { bytesPerElement } from './elements';
import { npyHeader, pickled, readNpyHeader } from './npy-header';
import { BadTensor, bufferOf, stringOf, withTensorFile } from './tensor-file';
import { converted } from './values';

/** NumPy's names, without the byte order. */
// prettier-ignore
const numpyNames = new Map([
  ['float16', 'f2'], ['float', 'f4'], ['double', 'f8'], ['bool', 'b1'],
  ['int8', 'i1'], ['int16', 'i2'], ['int32', 'i4'], ['int64', 'i8'],
  ['uint8', 'u1'], ['uint16', 'u2'], ['uint32', 'u4'], ['uint64', 'u8'],
]);

/** The type that a .npy holds it in. One that NumPy lacks gets a wider one, which loses nothing. */
export function savedType(type: string): string {
  if (type === 'string' || numpyNames.has(type)) return type;
  const { kind } = elementType(type);
  return kind === 'float' ? 'float' : kind === 'signed' ? 'int8' : 'uint8';
}

function typeOf(descr: string, code: string, wanted: string[]): string {
  if (code.startsWith('O')) throw pickled();
  if (/^[US]\d+$/.test(code)) return 'string';
  const known = [...numpyNames].find(([, name]) => name === code)?.[0];
  if (known) return known;
  if (code.startsWith('c')) throw new BadTensor('holds complex numbers, which Opvet cannot use.');
  if (!/^(V[12]|f1)$/.test(code))
    throw new BadTensor(`has NumPy's type ${descr}, which ONNX lacks. Convert it with astype.`);
  // The ml_dtypes package saves bfloat16 and float8 as bytes, with no name.
  const [type, other] = wanted.filter(
    (each) => savedType(each) !== each && bytesPerElement(each) === Number(code.slice(1)),
  );
  if (type && !other) return type;
  throw new BadTensor(
    `holds bytes of no named type (${descr}). Put the type before its name, as in bfloat16:x.npy.`,
  );
}

function swapBytes(data: Uint8Array, width: number): void {
  if (width === 2) bufferOf(data).swap16();
  if (width === 4) bufferOf(data).swap32();
  if (width === 8) bufferOf(data).swap64();
}

/** Reorders items so that the last index is the fastest. */
function fromFortranOrder(data: Uint8Array, shape: number[], width: number): Uint8Array {
  const sizes = shape.filter((size) => size !== 1);
  if (sizes.length < 2 || data.length === 0) return data;
  const Words = width % 4 === 0 ? Uint32Array : Uint8Array;
  const words = width / Words.BYTES_PER_ELEMENT;
  const source = new Words(data.buffer as ArrayBuffer);
  const target = new Words(source.length);
  let next = 0;
  function copy(axis: number, start: number, stride: number): void {
    const size = sizes[axis] ?? 0;
    for (let from = start; from < start + size * stride; from += stride) {
      if (axis < sizes.length - 1) copy(axis + 1, from, stride * size);
      else for (let word = 0; word < words; word++) target[next++] = source[from + word] ?? 0;
    }
  }
  copy(0, 0, words);
  return new Uint8Array(target.buffer);
}

/** Each string is padded with zeros to the same width, in bytes or in UTF-32. */
function stringsOf(data: Uint8Array, count: number, isUnicode: boolean): string[] {
  const units = isUnicode ? new Uint32Array(data.buffer) : data;
  const width = units.length / count;
  return Array.from({ length: count }, (_, index) => {
    const padded = units.subarray(index * width, (index + 1) * width);
    const item = padded.subarray(0, padded.findLastIndex((unit) => unit !== 0) + 1);
    if (item instanceof Uint8Array) return stringOf(item, index);
    if (item.some((point) => point > 0x10ffff || (point >= 0xd800 && point <= 0xdfff)))
      throw new BadTensor(`has a string that is not Unicode, at index ${index}.`);
    return Array.from(item, (point) => String.fromCodePoint(point)).join('');
  });
}

/** `wanted` are the types that would do, for a file that does not name its own. */
export function readNpy(path: string, wanted: string[] = []): Tensor {
  return withTensorFile(path, (file) => {
    const { descr, isFortran, shape, dataOffset } = readNpyHeader(file);
    const code = descr.replace(/^[<>|=]/, '');
    const type = typeOf(descr, code, wanted);
    checkSize(type, shape);
    const isUnicode = code.startsWith('U');
    const width = Number(code.slice(1)) * (isUnicode ? 4 : 1);
    const count = elementCount(shape);
    const length = count && count * width;
    if (length > largestTensorBytes)
      throw new BadTensor(`is too large. The limit is ${sizeLimit} for a tensor.`);
    if (file.size !== dataOffset + length) {
      const fault =
        file.size < dataOffset + length ? 'is cut short' : 'has more than one array, or is damaged';
      const [has, needs] = [file.size, dataOffset + length].map(withCommas);
      throw new BadTensor(
        `${fault}: it has ${has} bytes, and its header says ${needs}. Save it again.`,
      );
    }
    let data = file.read(dataOffset, length);
    if (descr.startsWith('>') && !code.startsWith('S')) swapBytes(data, isUnicode ? 4 : width);
    if (isFortran) data = fromFortranOrder(data, shape, width);
    return { type, shape, data: type === 'string' ? stringsOf(data, count, isUnicode) : data };
  });
}

function encode(tensor: Tensor): [descr: string, data: Uint8Array] {
  const { type, data } = converted(tensor, savedType(tensor.type));
  if (!Array.isArray(data))
    return [(bytesPerElement(type) === 1 ? '|' : '<') + (numpyNames.get(type) ?? ''), data];
  const width = data.reduce((most, text) => Math.max(most, Array.from(text).length), 1);
  if (data.length * width * 4 > largestTensorBytes)
    throw new InputError(`its strings, padded to the longest one, would pass ${sizeLimit}`);
  const points = new Uint32Array(data.length * width);
  for (const [index, text] of data.entries())
    points.set(
      Array.from(text, (letter) => letter.codePointAt(0) ?? 0),
      index * width,
    );
  return [`<U${width}`, new Uint8Array(points.buffer)];
}

export function writeNpy(path: string, tensor: Tensor): void {
  let descriptor: number | undefined;
  try {
    const [descr, data] = encode(tensor);
    descriptor = openSync(path, 'w');
    writeFileSync(descriptor, npyHeader(descr, tensor.shape));
    writeFileSync(descriptor, data);
  } catch (error) {
    throw new InputError(`${path} cannot be written: ${messageOf(error)}.`);
  } finally {
    if (descriptor !== undefined) closeSync(descriptor);
  }
}
