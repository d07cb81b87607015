// The values that are made up for a kernel.
import type { AttributeType } from '../../../data/operator';

/** A tensor is a list of floats. */
export interface Value {
  type: AttributeType;
  value: number | string | number[];
}

/** What one attempt answers, by name. Null withholds the attribute, and any other name gets a usual value. */
export type Plan = ReadonlyMap<string, Value | null>;

export const changed = (plan: Plan, ...changes: [string, Value | null][]): Plan =>
  new Map([...plan, ...changes]);

export const keyOf = (plan: Plan) =>
  plan.size === 0 ? '' : JSON.stringify([...plan].sort(([a], [b]) => (a < b ? -1 : 1)));

/** What else of a node is made up, and searched as an attribute is. A C string cannot have these names. */
export const nodeTraits = { rank: '\0rank', hasConstants: '\0constants' };

export const isTrait = (name: string) => name.startsWith('\0');

const traitValues = new Map([
  [nodeTraits.rank, [4, 2, 1, 3, 5]],
  [nodeTraits.hasConstants, [0, 1]],
]);

const filled = (value: number, lengths: number[]) =>
  lengths.map((length) => new Array<number>(length).fill(value));

// prettier-ignore
const candidates: Record<AttributeType, Value['value'][]> = {
  int: [1, 0, 2, 3, 4, 8, 16, 64, 256, 1024, -1],
  float: [1, 0.5, 2, 0, 0.001, 100, -1],
  string: [
    'a', '', '1', '{}', 'none', 'default', 'linear', 'nearest', 'bilinear', 'constant', 'zeros', 'max',
    'avg', 'mean', 'sum', 'min', 'add', 'relu', 'same', 'valid', 'NOTSET', 'NCHW', 'true', 'cpu', 'float',
  ],
  ints: [...filled(1, [2, 1, 3, 4, 6]), [0, 1], [1, 2], [0], [2, 2], [0, 1, 2], [0, 1, 2, 3]],
  floats: [...filled(1, [2, 1, 3, 4, 6]), [0, 1], [0.5], [0.5, 0.5]],
  tensor: filled(1, [4, 1, 2, 3]),
};

export const attributeTypes = Object.keys(candidates) as AttributeType[];

/** The likeliest first. */
export function valuesOf(name: string, type: AttributeType): Value[] {
  return (traitValues.get(name) ?? candidates[type]).map((value) => ({ type, value }));
}

export function usualValue(name: string, type: AttributeType): Value {
  return { type, value: (traitValues.get(name) ?? candidates[type])[0] ?? 0 };
}
