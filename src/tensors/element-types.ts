// The element types that a tensor can have.
import { InputError } from '../data/input-error';

export interface ElementType {
  name: string;
  kind: 'float' | 'signed' | 'unsigned' | 'bool' | 'string';
  /** Elements of less than a byte are packed, the first in the lowest bits. A string has 0. */
  bits: number;
  /** Its TensorProto.DataType. */
  code: number;
}

/** In the order in which one is chosen for numbers whose type is not given. */
const table: [string, ElementType['kind'], bits: number, code: number][] = [
  ['float', 'float', 32, 1],
  ['double', 'float', 64, 11],
  ['int64', 'signed', 64, 7],
  ['int32', 'signed', 32, 6],
  ['float16', 'float', 16, 10],
  ['bfloat16', 'float', 16, 16],
  ['int16', 'signed', 16, 5],
  ['int8', 'signed', 8, 3],
  ['uint64', 'unsigned', 64, 13],
  ['uint32', 'unsigned', 32, 12],
  ['uint16', 'unsigned', 16, 4],
  ['uint8', 'unsigned', 8, 2],
  ['float8e4m3fn', 'float', 8, 17],
  ['float8e4m3fnuz', 'float', 8, 18],
  ['float8e5m2', 'float', 8, 19],
  ['float8e5m2fnuz', 'float', 8, 20],
  ['float8e8m0', 'float', 8, 24],
  ['float4e2m1', 'float', 4, 23],
  ['int4', 'signed', 4, 22],
  ['uint4', 'unsigned', 4, 21],
  ['int2', 'signed', 2, 26],
  ['uint2', 'unsigned', 2, 25],
  ['bool', 'bool', 8, 9],
  ['string', 'string', 0, 8],
];

export const elementTypes: ElementType[] = table.map(([name, kind, bits, code]) => ({
  name,
  kind,
  bits,
  code,
}));

const byName = new Map(elementTypes.map((type) => [type.name, type]));

/** What NumPy, PyTorch and C call some of them. */
const otherNames = new Map([
  ['float32', 'float'],
  ['float64', 'double'],
  ['half', 'float16'],
  ['str', 'string'],
]);

export const isElementType = (name: string) => byName.has(name);

/** Also takes the other names of a type. */
export function elementType(name: string): ElementType {
  const type = byName.get(otherNames.get(name) ?? name);
  if (type) return type;
  if (name.startsWith('complex'))
    throw new InputError('Opvet cannot make a tensor of complex numbers.');
  const names = [...byName.keys()].join(', ');
  throw new InputError(`There is no element type ${JSON.stringify(name)}. The types are ${names}.`);
}

/** The least and the greatest value of an integer type. */
export function integerRange({ kind, bits }: ElementType): [bigint, bigint] {
  const half = 1n << BigInt(bits - 1);
  return kind === 'signed' ? [-half, half - 1n] : [0n, 2n * half - 1n];
}
