// Inputs that are made from the given ones, and are likely to be as valid.
import { elementCount } from '../../../data/tensor';
import type { Tensor } from '../../../data/tensor';
import { allocate } from '../../../tensors/allocate';
import { elementType } from '../../../tensors/element-types';
import { readerOf, writerOf } from '../../../tensors/storage';
import type { Element } from '../../../tensors/storage';
import { chunksOfSource, totalBytes } from './sources';
import type { Source, Sources } from './sources';

export type Shapes = (number[] | null)[];

/** More than the widest vector has elements of 16 bits, and prime. */
const oddSize = 37;
const oddCount = 3;
/** A point has 2 numbers, and a rotated box with its batch 6. */
const largestFixed = 6;
/** memcpy loads up to nine vectors before its first store, which is where a run is held for a race. */
export const bytesForRace = 640;
const inPlaceOfZero = 0.5;

function tensorWith(
  { type }: Source,
  shape: number[],
  elementAt: (index: number) => Element,
): Tensor {
  const tensor = allocate(type, shape);
  const write = writerOf(tensor);
  for (let index = 0, count = elementCount(shape); index < count; index++)
    write(index, elementAt(index));
  return tensor;
}

/** Halving keeps an index in range and a list in order. */
function otherElement(value: Element, hasFraction: boolean): Element {
  if (typeof value === 'string')
    return value.replace(/[a-y]/gi, (letter) => String.fromCharCode(letter.charCodeAt(0) + 1));
  if (typeof value === 'boolean') return !value;
  if (typeof value === 'bigint') return value > 1n ? value / 2n : value === 1n ? 0n : value;
  return hasFraction ? value / 2 : value > 0 ? Math.floor(value / 2) : value;
}

const isFloat = (input?: Source) => input !== undefined && elementType(input.type).kind === 'float';

function withChanged(
  inputs: Sources,
  chosen: Sources,
  change: (value: Element, input: Tensor, index: number) => Element,
): Sources {
  return inputs.map((input) => {
    if (!input || !('data' in input) || !chosen.includes(input)) return input;
    const read = readerOf(input);
    return tensorWith(input, input.shape, (index) => change(read(index), input, index));
  });
}

/**
 * Undefined if they would be the same. Integers are often sizes or indices, and later strings are
 * often patterns, so floats are changed if there are any.
 */
export function withOtherValues(inputs: Sources): Sources | undefined {
  const floats = inputs.filter(isFloat);
  const chosen = floats.length > 0 ? floats : [inputs.find(Boolean)];
  let differs = false as boolean;
  const others = withChanged(inputs, chosen, (value) => {
    const other = otherElement(value, floats.length > 0);
    differs ||= !Object.is(other, value);
    return other;
  });
  if (differs) return others;
  return totalBytes(floats) > 0 ? withChanged(inputs, floats, () => inPlaceOfZero) : undefined;
}

/** Every second value is negated. Only for one input of floats, since others may be boxes or indices. */
export function withNegatives(inputs: Sources): Sources | undefined {
  const [input] = inputs;
  // Some floats of 8 bits have no sign.
  if (inputs.length !== 1 || !input || !isFloat(input) || elementType(input.type).bits <= 8)
    return undefined;
  return withChanged(inputs, inputs, (value, _, index) => (index % 2 ? value : -Number(value)));
}

const leadOf = (inputs: Sources) => inputs.find((input) => input?.shape.length);

export const withOtherLastValue = (inputs: Sources) =>
  withChanged(inputs, [leadOf(inputs)], (value, input, index) => {
    if (index < elementCount(input.shape) - 1) return value;
    return value === 0 && isFloat(input) ? inPlaceOfZero : otherElement(value, isFloat(input));
  });

export interface AwkwardSize {
  /**
   * `long` is for a race alone. `narrow` has a smaller last size, which is often fixed, as the 4
   * numbers of a box are.
   */
  kind: 'short' | 'odd' | 'long' | 'narrow';
  shapes: Shapes;
}

/** Sizes of 0, of 1, and one that no vector width divides. Sizes that were equal stay equal. */
export function awkwardSizes(inputs: Sources): AwkwardSize[] {
  const given = inputs.map((input) => input?.shape ?? null);
  const lead = leadOf(inputs)?.shape;
  // A later input of one element may be a parameter, or may go with the first.
  const isSingle = (shape: number[] | null) => shape?.length === 1 && shape[0] === 1;
  if (!lead || (isSingle(lead) && given.filter(isSingle).length > 1)) return [];
  const [first = 0] = lead;
  const last = lead.at(-1) ?? 0;
  const isLast = (shape: number[], axis: number) => axis === shape.length - 1;
  // Many sizes are 1 by chance, so a 1 is followed only at the same place.
  const followsFirst = (shape: number[], axis: number) =>
    shape[axis] === first &&
    (axis === 0
      ? first !== 1 || shape.length > 1 || lead.length === 1
      : first !== 1 && !isLast(shape, axis));
  const followsLast = (shape: number[], axis: number) =>
    shape[axis] === last && (last !== 1 || (isLast(shape, axis) && shape.length === lead.length));
  const resized = (firstSize: number, lastSize?: number): Shapes =>
    given.map(
      (shape) =>
        shape?.map((size, axis) => {
          if (lastSize !== undefined && followsLast(shape, axis)) return lastSize;
          return followsFirst(shape, axis) ? firstSize : size;
        }) ?? null,
    );
  const odd = lead.length === 1 || last < oddSize ? oddSize : last + 1 + (last % 2);
  const times = Math.ceil(bytesForRace / Math.max(1, totalBytes([leadOf(inputs)])));
  const sharesByChance = given.some(
    (shape) =>
      shape &&
      shape.length > 1 &&
      shape.at(-1) === last &&
      last <= largestFixed &&
      shape.join() !== lead.join(),
  );
  const narrowed = (sharesByChance ? [] : [1, 0]).map((size) => ({
    kind: 'narrow' as const,
    shapes: resized(first, size),
  }));
  const all: AwkwardSize[] = [
    { kind: 'short', shapes: resized(0) },
    { kind: 'short', shapes: resized(1) },
    { kind: 'odd', shapes: resized(first === 1 ? 1 : oddCount, odd) },
    { kind: 'long', shapes: first === 1 ? resized(1, last * times) : resized(first * times) },
    ...narrowed,
  ];
  const seen = new Set([JSON.stringify(given)]);
  return all.filter(
    ({ shapes }) => !seen.has(JSON.stringify(shapes)) && seen.add(JSON.stringify(shapes)),
  );
}

/** The start of a source that may be large. */
function headOf(source: Source): Tensor {
  if ('data' in source) return source;
  const [chunk] = chunksOfSource(source);
  const data = chunk?.[1] ?? new Uint8Array();
  return {
    type: source.type,
    shape: [Math.floor((data.length * 8) / elementType(source.type).bits)],
    data,
  };
}

/** The given values, repeated as often as it takes. */
export function resizedTo(inputs: Sources, shapes: Shapes): Sources {
  return inputs.map((input, index) => {
    const shape = shapes[index];
    if (!input || !shape) return input;
    const head = headOf(input);
    const [read, count] = [readerOf(head), elementCount(head.shape)];
    return count === 0
      ? allocate(input.type, shape)
      : tensorWith(input, shape, (at) => read(at % count));
  });
}
