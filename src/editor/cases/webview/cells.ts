// One element, as a cell and as a sentence.
import type { Tensor } from '../../../data/tensor';
import { formatElement } from '../../../tensors/format';
import { element } from '../../page/webview/elements';
import type { TensorView } from '../protocol';
import { markAt, positionText } from '../tensor-grid';
import type { Grid } from '../tensor-grid';

export type DrawnTensor = TensorView & { tensor: Tensor };

const longestInCell = 28;

const cut = (text: string) =>
  text.length > longestInCell ? `${text.slice(0, longestInCell - 1)}…` : text;

/** The value, and for a marked element the expected one. */
export function cellLines(view: DrawnTensor, index: number): string[] {
  const text = (tensor: Tensor) => cut(formatElement(tensor, index));
  const mark = markAt(view, index);
  if (!mark) return [text(view.tensor)];
  const value = mark === 'unwritten' ? '?' : text(view.tensor);
  return view.expected ? [value, `≠ ${text(view.expected)}`] : [value];
}

export function elementSentence(view: DrawnTensor, grid: Grid, index: number): string {
  const text = (tensor: Tensor) => formatElement(tensor, index);
  const mark = markAt(view, index);
  const subject = grid.shape.length === 0 ? 'The value' : positionText(grid, index);
  const value = mark === 'unwritten' ? 'was never written' : `is ${text(view.tensor)}`;
  const verdict = mark === 'wrong' ? ', which is wrong' : '';
  const expected = view.expected ? ` Expected: ${text(view.expected)}.` : '';
  return `${subject} ${value}${verdict}.${expected}`;
}

export function cellOf(view: DrawnTensor, grid: Grid, index: number): HTMLElement {
  const [value, expected] = cellLines(view, index);
  const attributes = {
    role: 'gridcell',
    class: markAt(view, index) ?? '',
    'aria-colindex': String((index % grid.columns) + 2),
    'aria-label': elementSentence(view, grid, index),
    'data-index': String(index),
  };
  return element('div', attributes, [
    element('span', {}, [value]),
    expected !== undefined && element('span', { class: 'expected' }, [expected]),
  ]);
}
