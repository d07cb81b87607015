// What a heat map draws. Where elements are more than pixels, several share a bin.
import type { Tensor } from '../../data/tensor';
import { readerOf } from '../../tensors/storage';
import type { Grid } from './tensor-grid';

export interface Bins {
  rows: number;
  columns: number;
}

export const binsOf = (grid: Grid, rows: number, columns: number): Bins => ({
  rows: Math.max(1, Math.min(grid.rows, Math.floor(rows))),
  columns: Math.max(1, Math.min(grid.columns, Math.floor(columns))),
});

export function binAt(grid: Grid, bins: Bins, index: number): number {
  const row = Math.floor((Math.floor(index / grid.columns) * bins.rows) / grid.rows);
  return row * bins.columns + Math.floor(((index % grid.columns) * bins.columns) / grid.columns);
}

/** From the least to the most important. A bin shows the most important of its elements' marks. */
export const glyphs = ['none', 'not-finite', 'wrong', 'unwritten'] as const;
export type Glyph = (typeof glyphs)[number];

export interface Heat {
  /** For each fine bin, the finite value that is furthest from 0. A mean would hide one outlier. */
  values: Float64Array;
  /** For each coarse bin, a place in `glyphs`. */
  marks: Uint8Array;
  /** Of the finite values. Absent if there is none. */
  range?: { least: number; most: number };
}

/** A string counts as its length. */
export function magnitudeReader(tensor: Tensor): (index: number) => number {
  const read = readerOf(tensor);
  return (index) => {
    const value = read(index);
    return typeof value === 'string' ? value.length : Number(value);
  };
}

export function heatOf(
  grid: Grid,
  { fine, coarse }: { fine: Bins; coarse: Bins },
  valueAt: (index: number) => number,
  markAt: (index: number) => Glyph | undefined,
): Heat {
  const values = new Float64Array(fine.rows * fine.columns).fill(NaN);
  const marks = new Uint8Array(coarse.rows * coarse.columns);
  let [least, most] = [Infinity, -Infinity];
  for (let index = 0; index < grid.count; index++) {
    const value = valueAt(index);
    const mark = markAt(index) ?? (Number.isFinite(value) ? undefined : 'not-finite');
    if (mark) {
      const bin = binAt(grid, coarse, index);
      marks[bin] = Math.max(marks[bin] ?? 0, glyphs.indexOf(mark));
    }
    if (mark === 'unwritten' || !Number.isFinite(value)) continue;
    least = Math.min(least, value);
    most = Math.max(most, value);
    const bin = binAt(grid, fine, index);
    if (!(Math.abs(values[bin] ?? NaN) >= Math.abs(value))) values[bin] = value;
  }
  return { values, marks, range: least <= most ? { least, most } : undefined };
}

/** From -1 to 1. With values on both sides of 0, 0 stays in the middle. */
export function shadeOf(value: number, { least, most }: NonNullable<Heat['range']>): number {
  if (least < 0 && most > 0) return value / Math.max(-least, most);
  if (least === most) return Math.sign(value) / 2;
  return (value - (least < 0 ? most : least)) / (most - least);
}
