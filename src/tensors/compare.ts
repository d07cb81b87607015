// Compares an output with the expected one. This file uses no Node module.
import { elementCount } from '../data/tensor';
import type { Difference, Tensor, Tolerance } from '../data/tensor';
import { elementType } from './element-types';
import { isSameShape } from './elements';
import { readerOf } from './storage';
import type { Element } from './storage';

export const exactly: Tolerance = { relative: 0, absolute: 0 };

/** Room for another order of operations. Types of 8 bits or less are too coarse to give any. */
const defaults: Record<string, Tolerance | undefined> = {
  double: { relative: 1e-7, absolute: 1e-9 },
  float: { relative: 1e-5, absolute: 1e-6 },
  float16: { relative: 2e-3, absolute: 1e-4 },
  bfloat16: { relative: 1.6e-2, absolute: 1e-3 },
};

/** A relative tolerance would let a large hash or index be wrong, so integers get none. */
export function toleranceFor(type: string, given: Partial<Tolerance> = {}): Tolerance {
  const { kind } = elementType(type);
  if (kind === 'bool' || kind === 'string') return exactly;
  const { relative, absolute } = defaults[type] ?? exactly;
  return {
    relative: kind === 'float' ? (given.relative ?? relative) : 0,
    absolute: given.absolute ?? absolute,
  };
}

/** For values that are not equal. NaN agrees only with NaN, and an infinity only with itself. */
function distanceBetween(actual: Element, expected: Element): number {
  if (typeof actual === 'bigint' && typeof expected === 'bigint')
    return Math.abs(Number(actual - expected));
  if (typeof actual !== 'number' || typeof expected !== 'number') return Infinity;
  if (Number.isNaN(actual)) return Number.isNaN(expected) ? 0 : Infinity;
  return Number.isNaN(expected) ? Infinity : Math.abs(actual - expected);
}

/** Undefined if they agree. The worst element is the first that is furthest past its tolerance. */
export function compareTensors(
  actual: Tensor,
  expected: Tensor,
  given?: Partial<Tolerance>,
): Difference | undefined {
  if (actual.type !== expected.type) return { in: 'type' };
  if (!isSameShape(actual.shape, expected.shape)) return { in: 'shape' };
  const tolerance = toleranceFor(actual.type, given);
  const { relative, absolute } = tolerance;
  const [readActual, readExpected] = [readerOf(actual), readerOf(expected)];
  const size = elementCount(actual.shape);
  let wrong: Uint8Array | undefined;
  let [count, worst, worstExcess] = [0, 0, 0];
  for (let index = 0; index < size; index++) {
    const value = readActual(index);
    const wanted = readExpected(index);
    if (value === wanted) continue;
    const distance = distanceBetween(value, wanted);
    if (distance === 0) continue;
    const excess =
      distance === Infinity ? Infinity : distance - absolute - relative * Math.abs(Number(wanted));
    if (excess <= 0) continue;
    (wrong ??= new Uint8Array(size))[index] = 1;
    count++;
    if (excess > worstExcess) [worst, worstExcess] = [index, excess];
  }
  return wrong && { in: 'values', count, worst, wrong, tolerance };
}
