// A tensor of any rank as rows and columns. The last index picks the column, and the others the row.
import { elementCount } from '../../data/tensor';
import { positionOf } from '../../tensors/elements';
import type { TensorView } from './protocol';

export interface Grid {
  shape: number[];
  count: number;
  rows: number;
  columns: number;
}

/** A long vector is wrapped at a power of ten, so that an index is easy to add up. */
const vectorColumns = (count: number) => (count <= 1_000 ? 10 : count <= 100_000 ? 100 : 1_000);

/** A vector of strings is a list, with one in each row. */
export function gridOf(shape: number[], isText = false): Grid {
  const count = elementCount(shape);
  const last = shape.at(-1) ?? 1;
  const columns = Math.max(
    1,
    shape.length === 1 ? Math.min(last, isText ? 1 : vectorColumns(count)) : last,
  );
  return { shape, count, columns, rows: Math.ceil(count / columns) };
}

export function rowLabel({ shape, columns }: Grid, row: number): string {
  if (shape.length === 1) return String(row * columns);
  return positionOf(shape.slice(0, -1), row).join(', ');
}

export const columnLabel = ({ shape, rows, columns }: Grid, column: number) =>
  shape.length > 1 || rows === 1 ? String(column) : columns > 1 ? `+${column}` : '';

export const positionText = ({ shape }: Grid, index: number) =>
  `[${positionOf(shape, index).join(', ')}]`;

/** The index of a typed position such as `[2, 3]`, if the tensor has it. */
export function indexAt({ shape }: Grid, typed: string): number | undefined {
  const parts = typed.split(/[\s,[\]]+/).filter(Boolean);
  const fits = (part: string, axis: number) =>
    /^\d+$/.test(part) && Number(part) < (shape[axis] ?? 0);
  if (parts.length !== shape.length || !parts.every(fits)) return undefined;
  return parts.reduce((index, part, axis) => index * (shape[axis] ?? 0) + Number(part), 0);
}

export const clamp = (value: number, most: number) => Math.max(0, Math.min(most, value));

/** The nearest element to a row and a column. The last row of a vector may be short. */
export const indexNear = ({ rows, columns, count }: Grid, row: number, column: number) =>
  Math.min(count - 1, clamp(row, rows - 1) * columns + clamp(column, columns - 1));

type Marks = Pick<TensorView, 'wrong' | 'unwritten'>;

/** An element that was never written has no value that could be wrong. */
export function markAt({ wrong, unwritten }: Marks, index: number) {
  if (unwritten?.[index]) return 'unwritten';
  return wrong?.[index] ? 'wrong' : undefined;
}

/** The next marked element in one direction, going round at the end. */
export function nextMarked(marks: Marks, count: number, from: number, step: 1 | -1): number {
  for (let distance = 1; distance < count; distance++) {
    const index = (from + step * distance + count) % count;
    if (markAt(marks, index)) return index;
  }
  return from;
}
