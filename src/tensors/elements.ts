// A tensor's elements, as they are shown and saved. This file uses no Node module.
import { elementCount } from '../data/tensor';
import type { ElementJson, Tensor } from '../data/tensor';
import { elementType } from './element-types';
import { readerOf, rounderOf } from './storage';
import type { Element } from './storage';

/** It is 0.5 or 0.25 for a packed type, and 0 for strings. */
export const bytesPerElement = (type: string) => elementType(type).bits / 8;

/** The size of the data of a tensor that does not hold strings. */
export const byteCount = (type: string, shape: number[]) =>
  Math.ceil(elementCount(shape) * bytesPerElement(type));

/** The fewest digits that give the same value again: 0.1, not 0.10000000149011612. */
function shortest(type: string, value: number): number {
  if (type === 'double' || Number.isSafeInteger(value)) return value;
  // A coarse type would else turn an exact 0.3125 into 0.3.
  if (Number(value.toPrecision(7)) === value) return value;
  const round = rounderOf(type);
  for (let digits = 1; digits <= 9; digits++) {
    const short = Number(value.toPrecision(digits));
    if (round(short) === value) return short;
  }
  return value;
}

function jsonOf(type: string, value: Element): ElementJson {
  if (typeof value === 'bigint')
    return Number.isSafeInteger(Number(value)) ? Number(value) : String(value);
  if (typeof value !== 'number') return value;
  return Number.isFinite(value) ? shortest(type, value) : String(value);
}

export function elementAt(tensor: Tensor, index: number): ElementJson {
  return jsonOf(tensor.type, readerOf(tensor)(index));
}

/** All the elements, flat, or those from `start` up to `end`. */
export function valuesOf(tensor: Tensor, start = 0, end = Infinity): ElementJson[] {
  const read = readerOf(tensor);
  const length = Math.min(end, elementCount(tensor.shape)) - start;
  return Array.from({ length }, (_, index) => jsonOf(tensor.type, read(start + index)));
}

/** The indices of an element, one for each dimension. */
export function positionOf(shape: number[], index: number): number[] {
  const position = shape.map(() => 0);
  for (let axis = shape.length - 1, rest = index; axis >= 0; axis--) {
    // An index past the end shows in the first dimension, and does not wrap round.
    const size = axis === 0 ? Infinity : Math.max(shape[axis] ?? 1, 1);
    position[axis] = rest % size;
    rest = Math.floor(rest / size);
  }
  return position;
}

export const isSameShape = (first: number[], second: number[]) =>
  first.length === second.length && first.every((size, axis) => size === second[axis]);
