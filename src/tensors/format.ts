// Tensors as text for people. This file uses no Node module.
import { withCommas } from '../data/numbers';
import { elementCount } from '../data/tensor';
import type { Tensor } from '../data/tensor';
import { elementAt } from './elements';
import { readerOf } from './storage';

/** A tensor of more elements is shown in summary. */
const mostShown = 100;
const lineWidth = 80;
const longestText = 200;

/** Such as `[2, 3]`, for a shape or for a position. */
export const formatShape = (shape: number[]) => `[${shape.join(', ')}]`;

/** Such as `float[2, 3]`. A scalar is `float[]`. */
export const describeTensor = ({ type, shape }: Pick<Tensor, 'type' | 'shape'>) =>
  type + formatShape(shape);

/** In quotes, cut if long, and with nothing that a terminal would obey. */
export function quoted(text: string): string {
  const escape = (mark: string) => `\\u${mark.charCodeAt(0).toString(16).padStart(4, '0')}`;
  const start = JSON.stringify(text.slice(0, longestText));
  const safe = start.replace(/[\u007f-\u009f\u2028-\u202e\u2066-\u2069]/g, escape);
  return text.length > longestText ? `${safe}...` : safe;
}

export function formatElement(tensor: Tensor, index: number): string {
  const value = elementAt(tensor, index);
  return tensor.type === 'string' ? quoted(String(value)) : String(value);
}

export interface Statistics {
  /** The indices of the least and the greatest finite element. Absent if there is none. */
  least?: number;
  greatest?: number;
  /** Of the finite elements. */
  mean: number;
  nans: number;
  infinities: number;
}

/** For a tensor that does not hold strings. */
export function statisticsOf(tensor: Tensor): Statistics {
  const read = readerOf(tensor) as (index: number) => number | bigint | boolean;
  const count = elementCount(tensor.shape);
  const found: Statistics = { mean: 0, nans: 0, infinities: 0 };
  let low: ReturnType<typeof read> = Infinity;
  let high: ReturnType<typeof read> = -Infinity;
  for (let index = 0; index < count; index++) {
    const value = read(index);
    const number = Number(value);
    if (Number.isNaN(number)) found.nans++;
    else if (!Number.isFinite(number)) found.infinities++;
    else {
      found.mean += number / count;
      if (value < low) [low, found.least] = [value, index];
      if (value > high) [high, found.greatest] = [value, index];
    }
  }
  found.mean *= count / (count - found.nans - found.infinities);
  return found;
}

/** Such as `1,000 elements, from 0 to 9, mean 4.5, 2 NaN`. */
export function summarizeTensor(tensor: Tensor): string {
  const count = elementCount(tensor.shape);
  const parts = [`${withCommas(count)} ${count === 1 ? 'element' : 'elements'}`];
  if (tensor.type === 'string' || count === 0) return parts.join('');
  const { least, greatest, mean, nans, infinities } = statisticsOf(tensor);
  if (tensor.type === 'bool') parts.push(`${withCommas(Math.round(mean * count))} true`);
  else if (least !== undefined && greatest !== undefined)
    parts.push(
      `from ${formatElement(tensor, least)} to ${formatElement(tensor, greatest)}`,
      `mean ${Number(mean.toPrecision(6))}`,
    );
  if (nans > 0) parts.push(`${withCommas(nans)} NaN`);
  if (infinities > 0) parts.push(`${withCommas(infinities)} infinite`);
  return parts.join(', ');
}

/** How many items to show at each end of each dimension. The outer ones give way first. */
function edgesOf(shape: number[]): number[] {
  if (elementCount(shape) <= mostShown) return shape;
  const edges = shape.map(() => 3);
  const shown = () =>
    elementCount(shape.map((size, axis) => Math.min(size, 2 * (edges[axis] ?? 0))));
  // Half an item at each end stands for the first item alone.
  for (const fewer of [2, 1, 0.5])
    for (let axis = 0; axis < shape.length - 1 && shown() > mostShown; axis++) edges[axis] = fewer;
  return edges;
}

function wrapped(items: string[], indent: number): string {
  const lines: string[] = [];
  for (const item of items) {
    const last = lines.at(-1);
    if (last === undefined || indent + last.length + item.length + 3 > lineWidth) lines.push(item);
    else lines[lines.length - 1] = `${last}, ${item}`;
  }
  return lines.join(`,\n${' '.repeat(indent)}`);
}

/** The values in brackets, on one line if they fit. A large tensor gets its corners and a summary. */
export function formatTensor(tensor: Tensor, textAt = formatElement): string {
  const { shape } = tensor;
  const count = elementCount(shape);
  if (count === 0) return '[]';
  const edges = edgesOf(shape);

  function block(axis: number, start: number): string {
    const size = shape[axis];
    if (size === undefined) return textAt(tensor, start);
    const edge = edges[axis] ?? size;
    const stride = elementCount(shape.slice(axis + 1));
    const from = (first: number, length: number) =>
      Array.from({ length }, (_, index) => block(axis + 1, start + (first + index) * stride));
    const items =
      size <= 2 * edge
        ? from(0, size)
        : [...from(0, Math.ceil(edge)), '...', ...from(size - edge, Math.floor(edge))];
    if (axis === shape.length - 1) return `[${wrapped(items, axis + 1)}]`;
    const line = `[${items.join(', ')}]`;
    const fits = axis + line.length <= lineWidth && !line.includes('\n');
    return fits ? line : `[${items.join(`,\n${' '.repeat(axis + 1)}`)}]`;
  }
  return count > mostShown ? `${block(0, 0)}\n${summarizeTensor(tensor)}` : block(0, 0);
}
