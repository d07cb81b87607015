// ONNX's TensorProto, in a .pb file or inside a model.
import { Reader, Writer } from 'protobufjs/minimal';
import { InputError } from '../data/input-error';
import { withCommas } from '../data/numbers';
import { elementCount } from '../data/tensor';
import type { Tensor } from '../data/tensor';
import { checkSize, largestTensorBytes, mostDimensions, sizeLimit } from './allocate';
import { elementType, elementTypes } from './element-types';
import type { ElementType } from './element-types';
import { byteCount } from './elements';
import { describeTensor } from './format';
import { bitsWriter } from './storage';
import { BadTensor, bufferOf, stringOf, withTensorFile } from './tensor-file';

// prettier-ignore
const fields = {
  dims: 1, dataType: 2, segment: 3, floats: 4, int32s: 5, strings: 6, int64s: 7, name: 8, raw: 9,
  doubles: 10, uint64s: 11, dataLocation: 14,
};
const wireTypes = { varint: 0, fixed64: 1, bytes: 2, fixed32: 5 };
const knownWireTypes = new Set(Object.values(wireTypes));
const complexCodes = [14, 15];
const externalLocation = 1;

/** The field that holds a type's values when they are not raw. The rest are in `int32s`. */
const typedFields: Record<string, number | undefined> = {
  float: fields.floats,
  double: fields.doubles,
  int64: fields.int64s,
  uint32: fields.uint64s,
  uint64: fields.uint64s,
  string: fields.strings,
};

const damaged = () => new BadTensor('is damaged, cut short, or not a TensorProto. Save it again.');

/** Gives each field's bytes. A repeated number's are the same whether it is packed or not. */
function* fieldsOf(bytes: Uint8Array): Generator<[number: number, content: Uint8Array]> {
  const reader = Reader.create(bytes);
  try {
    while (reader.pos < reader.len) {
      const tag = reader.uint32();
      if (tag >>> 3 === 0 || !knownWireTypes.has(tag & 7)) throw damaged();
      const length = (tag & 7) === wireTypes.bytes ? reader.uint32() : undefined;
      const start = reader.pos;
      if (length === undefined) reader.skipType(tag & 7);
      else reader.skip(length);
      yield [tag >>> 3, bytes.subarray(start, reader.pos)];
    }
  } catch {
    throw damaged();
  }
}

/** Gives the two halves of each 64-bit varint, as a number would round the whole. */
function eachVarint(content: Uint8Array, take: (low: number, high: number) => void): void {
  let [low, high, shift] = [0, 0, 0];
  for (const byte of content) {
    const bits = byte & 127;
    if (shift < 32) low |= bits << shift;
    if (shift >= 28) high |= shift === 28 ? bits >> 4 : bits << (shift - 32);
    shift += 7;
    if (byte >= 128) continue;
    take(low >>> 0, high);
    low = high = shift = 0;
  }
  if (shift > 0) throw damaged();
}

function outlineOf(bytes: Uint8Array) {
  const shape: number[] = [];
  let [code, name] = [0, ''];
  let raw: Uint8Array | undefined;
  for (const [number, content] of fieldsOf(bytes)) {
    if (number === fields.dims)
      eachVarint(content, (low, high) => {
        if (high < 0 || shape.push(high * 2 ** 32 + low) > mostDimensions) throw damaged();
      });
    if (number === fields.dataType) eachVarint(content, (low) => (code = low));
    if (number === fields.name) name = bufferOf(content.subarray(0, 2 ** 16)).toString();
    if (number === fields.raw) raw = content;
    // A SequenceProto and an OptionalProto keep their tensors under this number.
    if (number === fields.segment)
      throw new BadTensor('holds a sequence, an optional value or a segment, not one tensor.');
    if (number === fields.dataLocation && content[0] === externalLocation)
      throw new BadTensor('keeps its values in another file. Save it without external data.');
  }
  if (complexCodes.includes(code))
    throw new BadTensor('holds complex numbers, which Opvet cannot use.');
  if (code === 0) throw damaged();
  const type = elementTypes.find((each) => each.code === code);
  if (!type) throw new BadTensor(`has element type ${code}, which Opvet does not know.`);
  checkSize(type.name, shape);
  return { type, shape, name, raw };
}

function typedData(bytes: Uint8Array, type: ElementType, shape: number[]): Tensor['data'] {
  const field = typedFields[type.name] ?? fields.int32s;
  const strings: string[] = [];
  const size = byteCount(type.name, shape);
  // A value takes at least one byte of the message, and at most 8 of the tensor.
  const data = new Uint8Array(Math.min(size, bytes.length * 8));
  const width = Math.min(Math.max(type.bits / 8, 1), 4);
  const write = bitsWriter(data, width * 8);
  let used = 0;
  const add = (bits: number) => {
    if ((used += width) <= data.length) write(used / width - 1, bits);
  };
  for (const [number, content] of fieldsOf(bytes)) {
    if (number !== field) continue;
    if (field === fields.strings) {
      if (strings.push(stringOf(content, strings.length)) > elementCount(shape)) break;
    } else if (field === fields.floats || field === fields.doubles) {
      if ((used += content.length) <= data.length) data.set(content, used - content.length);
    } else
      eachVarint(content, (low, high) => {
        add(low);
        if (type.bits === 64) add(high);
      });
  }
  if (field !== fields.strings) return used === size ? data : wrongSize(type, shape, used);
  if (strings.length === elementCount(shape)) return strings;
  throw new BadTensor(
    `is damaged: its strings do not fit ${describeTensor({ type: 'string', shape })}.`,
  );
}

function wrongSize({ name: type }: ElementType, shape: number[], bytes: number): never {
  const [has, needs] = [bytes, byteCount(type, shape)].map(withCommas);
  const tensor = describeTensor({ type, shape });
  throw new BadTensor(`is damaged: it has ${has} bytes of values, and ${tensor} needs ${needs}.`);
}

export interface NamedTensor {
  /** Empty if it has none. */
  name: string;
  tensor: Tensor;
}

/** `keep` makes the raw values, which are a part of `bytes`, the tensor's own. */
function decode(bytes: Uint8Array, keep: (raw: Uint8Array) => Uint8Array): NamedTensor {
  const { type, shape, name, raw } = outlineOf(bytes);
  const isRaw = raw !== undefined && raw.length > 0 && type.kind !== 'string';
  if (isRaw && raw.length !== byteCount(type.name, shape)) wrongSize(type, shape, raw.length);
  const data = isRaw ? keep(raw) : typedData(bytes, type, shape);
  return { name, tensor: { type: type.name, shape, data } };
}

export function decodeTensorProto(bytes: Uint8Array): Tensor {
  try {
    return decode(bytes, (raw) => new Uint8Array(raw)).tensor;
  } catch (error) {
    throw error instanceof BadTensor ? new InputError(`The tensor ${error.message}`) : error;
  }
}

export function readNamedTensorProto(path: string): NamedTensor {
  return withTensorFile(path, ({ size, read }) => {
    if (size > largestTensorBytes + 2 ** 20)
      throw new BadTensor(`is too large. The limit is ${sizeLimit} for a tensor.`);
    const bytes = read(0, size);
    // Moving the values to the start aligns them, with no second buffer.
    return decode(bytes, ({ byteOffset, length }) =>
      bytes.copyWithin(0, byteOffset, byteOffset + length).subarray(0, length),
    );
  });
}

export const readTensorProto = (path: string) => readNamedTensorProto(path).tensor;

export function encodeTensorProto({ type, shape, data }: Tensor, name = ''): Uint8Array {
  const writer = Writer.create();
  const tag = (number: number, wireType: number) => writer.uint32((number << 3) | wireType);
  for (const size of shape) tag(fields.dims, wireTypes.varint).int64(size);
  tag(fields.dataType, wireTypes.varint).uint32(elementType(type).code);
  if (Array.isArray(data))
    for (const text of data) tag(fields.strings, wireTypes.bytes).bytes(Buffer.from(text));
  if (name) tag(fields.name, wireTypes.bytes).bytes(Buffer.from(name));
  if (!Array.isArray(data)) tag(fields.raw, wireTypes.bytes).bytes(data);
  return writer.finish();
}
