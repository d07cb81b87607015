// From a tensor as the user writes it to a tensor, and back.
import path from 'node:path';
import { InputError } from '../data/input-error';
import { elementCount } from '../data/tensor';
import type { ElementJson, NestedValues, Tensor, TensorSpec } from '../data/tensor';
import { checkSize } from './allocate';
import { elementType, elementTypes } from './element-types';
import { valuesOf } from './elements';
import { filled } from './fill';
import { readNpy, savedType } from './npy';
import { parseSpec } from './spec-syntax';
import type { Element } from './storage';
import { readTensorProto } from './tensor-proto';
import { converted, numberInText, tensorFrom } from './values';

export interface SpecOptions {
  /** Where a relative path starts. */
  folder: string;
  /** The types that would do. All do if it is absent or empty, or has `any`. */
  types?: readonly string[];
  /** For a shape that is to be filled. */
  seed: number;
}

/** In the order in which they are preferred. */
function allowedTypes(types: readonly string[] = []): string[] {
  const all = elementTypes.map(({ name }) => name);
  if (types.length === 0 || types.includes('any')) return all;
  const known = all.filter((name) => types.includes(name));
  if (known.length > 0) return known;
  throw new InputError(`Opvet cannot make a tensor of type ${types.join(' or ')}.`);
}

/** The allowed types that suit such values, the best first. */
function typesFor(values: Element[], allowed: string[]): string[] {
  const numbers = values.map((value) => (typeof value === 'string' ? numberInText(value) : value));
  let kinds = ['float', 'signed', 'unsigned'];
  if (numbers.includes(undefined)) kinds = ['string'];
  else if (numbers.some((value) => typeof value === 'boolean')) kinds = ['bool'];
  else if (numbers.some((value) => typeof value === 'bigint')) kinds = ['signed', 'unsigned'];
  const suited = allowed.filter((type) => kinds.includes(elementType(type).kind));
  // A float would round a large integer, so it comes only after the integers have failed.
  const floats =
    kinds[0] === 'signed' ? allowed.filter((type) => /^(float|double)$/.test(type)) : [];
  return suited.length > 0 ? [...suited, ...floats] : allowed;
}

function fromValues(shape: number[], values: Element[], types: string[]): Tensor {
  const at = (index: number) => values[values.length === 1 ? 0 : index] ?? 0;
  let firstError: unknown;
  for (const type of types) {
    try {
      return tensorFrom(type, shape, at);
    } catch (error) {
      firstError ??= error;
      // Being too large is no reason to take a narrower type.
      if (values.length !== elementCount(shape)) break;
    }
  }
  throw firstError;
}

function fromFile(file: string, type: string | undefined, allowed: string[]): Tensor {
  const isNpy = /\.npy$/i.test(file);
  const tensor = isNpy ? readNpy(file, type ? [type] : allowed) : readTensorProto(file);
  if (type === undefined && allowed.includes(tensor.type)) return tensor;
  // A type that NumPy lacks was saved as a wider one.
  const wanted = type ?? allowed.find((each) => isNpy && savedType(each) === tensor.type);
  if (wanted) return converted(tensor, wanted);
  const canConvert = tensor.type !== 'string' && allowed[0] !== 'string';
  const fix = canConvert ? ` To convert it, put ${allowed[0] ?? ''}: before its name.` : '';
  throw new InputError(
    `${file} holds ${tensor.type}, but ${allowed.join(' or ')} is needed.${fix}`,
  );
}

/** Throws an InputError of whole sentences, which do not say which input is meant. */
export function tensorOf(spec: TensorSpec, { folder, types, seed }: SpecOptions): Tensor {
  const allowed = allowedTypes(types);
  const parsed = parseSpec(spec);
  const { type } = parsed;
  if (type !== undefined && !allowed.includes(type))
    throw new InputError(`The type is ${type}, but ${allowed.join(' or ')} is needed.`);
  if (parsed.form === 'file') return fromFile(path.resolve(folder, parsed.file), type, allowed);
  if (parsed.form === 'seeded') return filled(type ?? allowed[0] ?? 'float', parsed.shape, seed);
  return fromValues(parsed.shape, parsed.values, type ? [type] : typesFor(parsed.values, allowed));
}

/** Throws what `tensorOf` would throw for every operator. It opens no file, and fills no shape. */
export function checkSpec(spec: unknown): void {
  const parsed = parseSpec(spec);
  if (parsed.form === 'file' || parsed.type === undefined) return;
  checkSize(parsed.type, parsed.shape);
  if (parsed.form === 'seeded') return;
  const isRepeated = parsed.values.length !== elementCount(parsed.shape);
  fromValues(isRepeated ? [] : parsed.shape, parsed.values, [parsed.type]);
}

function nested(values: ElementJson[], [size, ...rest]: number[], start = 0): NestedValues {
  if (size === undefined) return values[start] ?? 0;
  const stride = elementCount(rest);
  return Array.from({ length: size }, (_, index) => nested(values, rest, start + index * stride));
}

/**
 * What gives the tensor again: plain values, or an object where those would not tell its type or
 * shape. `types` are those that `tensorOf` will be given.
 */
export function specOf(tensor: Tensor, types?: readonly string[]): TensorSpec {
  const { type, shape } = tensor;
  if (elementCount(shape) === 0) return { type, shape, values: [] };
  const flat = valuesOf(tensor);
  const values = nested(flat, shape);
  const allowed = allowedTypes(types);
  // JSON writes a large float as digits alone, which would be read back as an integer.
  const isLarge = (value: ElementJson) => typeof value === 'number' && Math.abs(value) >= 2 ** 53;
  const isPlain =
    typeof values !== 'string' &&
    typesFor(flat, allowed)[0] === type &&
    (allowed.length === 1 || !flat.some(isLarge));
  return isPlain ? values : { type, values };
}

/** The text for `--input` that gives the tensor again. It is not yet quoted for a shell. */
export function argumentOf(tensor: Tensor): string {
  const { type, shape } = tensor;
  if (elementCount(shape) === 0) return `${type}:${shape.length > 1 ? shape.join('x') : '[]'}`;
  const textOf = (value: NestedValues): string => {
    if (Array.isArray(value)) return `[${value.map(textOf).join(',')}]`;
    if (Object.is(value, -0)) return '-0';
    return type === 'string' ? JSON.stringify(value) : String(value);
  };
  return `${type}:${textOf(nested(valuesOf(tensor), shape))}`;
}
