// Reads the values of a node's attributes, and its constant inputs.
import { InputError } from '../data/input-error';
import type { NodeInput } from '../data/model-check';
import type { AttributeValue } from '../data/run';
import type { Tensor } from '../data/tensor';
import { decodeTensorProto } from '../tensors/tensor-proto';
import type { NodeAttribute } from './attributes';
import { fields } from './fields';
import { shapeIn } from './value-origins';
import type { Origin } from './value-origins';
import type { Span, WireFile } from './wire';

export const sizeOf = ({ start, end }: Span) => end - start;

function textOf(bytes: Buffer): string {
  const text = bytes.toString();
  if (!Buffer.from(text).equals(bytes)) throw new InputError('It is not UTF-8 text.');
  return text;
}

function integersIn(bytes: Buffer): bigint[] {
  const integers = [];
  let [value, shift] = [0n, 0n];
  for (const byte of bytes) {
    if (shift < 64n) value |= BigInt(byte & 127) << shift;
    shift += 7n;
    if (byte >= 128) continue;
    integers.push(BigInt.asIntN(64, value));
    value = shift = 0n;
  }
  return integers;
}

const floatsIn = (bytes: Buffer) =>
  Array.from({ length: Math.floor(bytes.length / 4) }, (_, index) => bytes.readFloatLE(index * 4));

/** Undefined for a type that Opvet cannot give a kernel. Throws an InputError for a value that it cannot. */
export function readAttribute(
  wire: WireFile,
  name: string,
  { type, span }: NodeAttribute,
): AttributeValue | undefined {
  const { float, integer, text, tensor, floats, integers } = fields.attribute;
  const content = (number: number) => wire.contents(span, number);
  // A writer may leave out a value that is zero or empty.
  switch (type) {
    case 'float':
      return { name, type, value: floatsIn(content(float)).at(-1) ?? 0 };
    case 'int':
      return { name, type, value: integersIn(content(integer)).at(-1) ?? 0n };
    case 'string':
      return { name, type, value: textOf(content(text)) };
    case 'floats':
      return { name, type, value: floatsIn(content(floats)) };
    case 'ints':
      return { name, type, value: integersIn(content(integers)) };
    case 'tensor':
      return { name, type, value: decodeTensorProto(content(tensor)) };
    default:
      return undefined;
  }
}

function tensorOf(given: AttributeValue): Tensor {
  const bytes = ({ buffer }: ArrayBufferView) => new Uint8Array(buffer);
  const shape = Array.isArray(given.value) ? [given.value.length] : [];
  if (given.type === 'tensor') return given.value;
  if (given.type === 'string') return { type: 'string', shape, data: [given.value] };
  return given.type === 'int' || given.type === 'ints'
    ? { type: 'int64', shape, data: bytes(BigInt64Array.from([given.value].flat())) }
    : { type: 'float', shape, data: bytes(Float32Array.from([given.value].flat())) };
}

/** The part of the file that holds a constant. */
export const contentOf = ({ tensor, constant }: Origin) => tensor ?? constant?.span;

/** Undefined if it is no constant, or is one whose values are in another file or of an unknown type. */
export function readConstant(wire: WireFile, { tensor, constant }: Origin): Tensor | undefined {
  try {
    if (tensor) return decodeTensorProto(wire.bytes(tensor));
    const value = constant && readAttribute(wire, '', constant);
    return value && tensorOf(value);
  } catch (error) {
    if (error instanceof InputError) return undefined;
    throw error;
  }
}

/** Reads no values. */
export function readShape(wire: WireFile, { info, tensor, constant }: Origin): NodeInput['shape'] {
  const held = tensor ?? wire.find(constant?.span, fields.attribute.tensor);
  if (held) return integersIn(wire.contents(held, fields.tensor.dimensions)).map(Number);
  const shape = shapeIn(wire, info);
  if (!shape) return undefined;
  const dimensions = [...wire.fields(shape)].filter(
    ({ number }) => number === fields.shape.dimension,
  );
  // Some exporters write -1 for a free size, which is read here as a huge one.
  return dimensions
    .map((dimension) => wire.find(dimension, fields.dimension.size)?.value)
    .map((size) => (Number.isSafeInteger(size) ? size : undefined));
}
