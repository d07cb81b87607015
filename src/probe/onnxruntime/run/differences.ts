// Tells the results of two runs apart.
import { countOfElements } from '../../../data/kernel';
import type { ChangedElement } from '../../../data/kernel';
import type { ElementJson, Tensor } from '../../../data/tensor';
import { elementType } from '../../../tensors/element-types';
import { elementAt } from '../../../tensors/elements';
import { readerOf } from '../../../tensors/storage';
import type { Snapshot } from './run';

/**
 * Threads that add in another order change the last digits, and that is no fault. These are shares
 * of the element's own size, and of the largest one's.
 */
const rounding = { ofElement: 1e-5, ofLargest: 1e-6 };

const countOf = ({ shape: [count = 0] }: Tensor) => count;

export function valueAt(tensor: Tensor, element: number): ElementJson {
  if (element === countOfElements) return countOf(tensor);
  return element < countOf(tensor) ? elementAt(tensor, element) : '';
}

function largestIn(tensor: Tensor): number {
  const read = readerOf(tensor);
  let largest = 0;
  for (let index = 0; index < countOf(tensor); index++) {
    const size = Math.abs(Number(read(index)));
    if (Number.isFinite(size)) largest = Math.max(largest, size);
  }
  return largest;
}

function* changedElements(first: Tensor, second: Tensor): Generator<number> {
  if (countOf(first) !== countOf(second)) yield countOfElements;
  const [one, other] = [first.data, second.data];
  if (!Array.isArray(one) && !Array.isArray(other) && Buffer.compare(one, other) === 0) return;
  const isFloat = elementType(first.type).kind === 'float';
  const floor = isFloat ? rounding.ofLargest * largestIn(first) : 0;
  const [readFirst, readSecond] = [readerOf(first), readerOf(second)];
  for (let index = 0; index < Math.min(countOf(first), countOf(second)); index++) {
    const [before, after] = [readFirst(index), readSecond(index)];
    if (before === after || Object.is(before, after)) continue;
    const distance = isFloat ? Math.abs(Number(before) - Number(after)) : Infinity;
    if (
      !Number.isFinite(distance) ||
      distance > floor + rounding.ofElement * Math.abs(Number(before))
    )
      yield index;
  }
}

export function* changesBetween(first: Snapshot, second: Snapshot): Generator<ChangedElement> {
  for (const [output, before] of first.entries()) {
    const after = second[output];
    if (!before || !after) continue;
    for (const element of changedElements(before, after))
      yield { output, element, values: [valueAt(before, element), valueAt(after, element)] };
  }
}

export function firstChange(
  first: Snapshot,
  second: Snapshot,
  counts: (change: ChangedElement) => boolean = () => true,
): ChangedElement | undefined {
  for (const change of changesBetween(first, second)) if (counts(change)) return change;
  return undefined;
}
