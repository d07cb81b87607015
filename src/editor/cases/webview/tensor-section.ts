// One tensor's part of the page. Its table and heat map are made when it is first opened.
import { plainLine } from '../../../report/plain';
import { button, element } from '../../page/webview/elements';
import type { TensorView } from '../protocol';
import { gridOf, indexAt, nextMarked, positionText } from '../tensor-grid';
import type { Grid } from '../tensor-grid';
import { elementSentence } from './cells';
import type { DrawnTensor } from './cells';
import { createHeatMap } from './heat-map';
import { createTable } from './table';

/** Fewer elements than this are all in sight. */
const fewestForGoTo = 100;

export interface TensorSection {
  root: HTMLDetailsElement;
  /** Call when the page's width or the theme has changed. */
  redraw(): void;
}

function goToField(grid: Grid, onSelect: (index: number) => void): HTMLElement {
  const last = positionText(grid, grid.count - 1);
  const field = element('input', { 'aria-label': 'Go to element', placeholder: 'Go to element' });
  field.addEventListener('input', () => field.setCustomValidity(''));
  field.addEventListener('keydown', ({ key }) => {
    if (key !== 'Enter') return;
    const index = indexAt(grid, field.value);
    field.setCustomValidity(index === undefined ? `Give a position up to ${last}.` : '');
    if (index === undefined) field.reportValidity();
    else onSelect(index);
  });
  return field;
}

function contentOf(view: DrawnTensor) {
  const grid = gridOf(view.tensor.shape, view.tensor.type === 'string');
  const sentence = element('p', { class: 'selection', role: 'status' });
  const table = createTable(view, grid, select);
  const heatMap = createHeatMap(view, grid, select);
  let selected = view.start ?? 0;

  function select(index: number): void {
    selected = index;
    table.select(index);
    heatMap.select(index);
    sentence.textContent = plainLine(elementSentence(view, grid, index));
  }
  const step = (by: 1 | -1) => select(nextMarked(view, grid.count, selected, by));
  table.root.addEventListener('keydown', ({ key, ctrlKey, metaKey, altKey }) => {
    if (!ctrlKey && !metaKey && !altKey && (key === 'n' || key === 'p')) step(key === 'n' ? 1 : -1);
  });

  const hasMarks = (view.wrong ?? view.unwritten) !== undefined;
  const root = element('div', {}, [
    element('div', { class: 'views' }, [table.root, heatMap.root]),
    element('div', { class: 'line' }, [
      sentence,
      element('div', { class: 'joined' }, [
        hasMarks && button('Previous Mark', { title: 'P in the table' }, () => step(-1)),
        hasMarks && button('Next Mark', { title: 'N in the table' }, () => step(1)),
        grid.count >= fewestForGoTo &&
          goToField(grid, (index) => {
            select(index);
            table.root.focus();
          }),
      ]),
    ]),
  ]);
  function redraw(): void {
    select(selected);
    heatMap.paint();
  }
  return { root, redraw };
}

export function createSection(view: TensorView, isOpen: boolean): TensorSection {
  const { title, summary, note, tensor } = view;
  const root = element('details', {}, [
    element('summary', {}, [
      element('h2', {}, [title]),
      element('span', { class: 'quiet' }, [summary]),
    ]),
    note && element('p', { class: 'quiet' }, [note]),
  ]);
  let content: ReturnType<typeof contentOf> | undefined;

  function redraw(): void {
    if (!root.open || !tensor) return;
    if (!content) root.append((content = contentOf({ ...view, tensor })).root);
    content.redraw();
  }
  root.open = isOpen;
  root.addEventListener('toggle', redraw);
  return { root, redraw };
}
