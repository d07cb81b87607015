// A tensor as a table. Only the cells in sight exist, and the table is one stop for the Tab key.
import { element } from '../../page/webview/elements';
import { columnLabel, indexNear, rowLabel } from '../tensor-grid';
import type { Grid } from '../tensor-grid';
import { cellLines, cellOf } from './cells';
import type { DrawnTensor } from './cells';
import { createAxis } from './scroll-axis';

const lineHeight = 16;
const padding = { down: 6, across: 14 };
const headerHeight = lineHeight + padding.down;
const mostRowsInSight = 10;
const scrollBarSize = 10;

let tables = 0;

function characterWidth(inside: HTMLElement): number {
  const context = document.createElement('canvas').getContext('2d');
  const { fontSize, fontFamily } = getComputedStyle(inside);
  if (context) context.font = `${fontSize} ${fontFamily}`;
  return context?.measureText('0').width ?? 8;
}

export function createTable(view: DrawnTensor, grid: Grid, onSelect: (index: number) => void) {
  const [down, across] = [createAxis(grid.rows), createAxis(grid.columns)];
  const rowHeight = headerHeight + (view.expected && view.wrong ? lineHeight : 0);
  const selectedId = `selected-${tables++}`;
  const sheet = element('div', { class: 'sheet', role: 'rowgroup' });
  const extent = element('div', { role: 'presentation' }, [sheet]);
  const root = element('div', { class: 'table', role: 'grid', tabindex: '0' }, [extent]);
  root.classList.toggle('text', view.tensor.type === 'string');
  root.ariaLabel = view.title;
  root.ariaRowCount = String(grid.rows + 1);
  root.ariaColCount = String(grid.columns + 1);
  root.setAttribute('aria-activedescendant', selectedId);
  root.style.setProperty('--row-height', `${rowHeight}px`);

  let selected = 0;
  let characters = columnLabel(grid, grid.columns - 1).length + 1;
  let scrolledTo = '';
  const scrollState = () => `${root.scrollTop} ${root.scrollLeft}`;
  const placeOf = (index: number) => [Math.floor(index / grid.columns), index % grid.columns];
  const indexesIn = (row: number) =>
    across
      .shown()
      .map((column) => row * grid.columns + column)
      .filter((index) => index < grid.count);

  function measure(): void {
    const unit = characterWidth(root);
    const widthOf = (length: number) => Math.ceil(length * unit) + padding.across;
    const labelWidth = widthOf(rowLabel(grid, grid.rows - 1).length);
    const columnWidth = widthOf(characters);
    const height = headerHeight + Math.min(grid.rows, mostRowsInSight) * rowHeight;
    const scrollBar = grid.rows > mostRowsInSight ? scrollBarSize : 0;
    root.style.width = `${labelWidth + grid.columns * columnWidth + scrollBar}px`;
    const width = root.offsetWidth - scrollBar;
    const hiddenWidth = across.measure(width - labelWidth, columnWidth);
    const hiddenHeight = down.measure(height - headerHeight, rowHeight);
    root.style.setProperty('--label-width', `${labelWidth}px`);
    // The columns in sight fill the room, so that none shows half of a number.
    root.style.setProperty('--column-width', `${(width - labelWidth) / across.page()}px`);
    root.style.overflowX = hiddenWidth > 0 ? 'scroll' : 'hidden';
    root.style.overflowY = hiddenHeight > 0 ? 'scroll' : 'hidden';
    root.style.height = `${height + (hiddenWidth > 0 ? scrollBarSize : 0)}px`;
    Object.assign(sheet.style, { width: `${width}px`, height: `${height}px` });
    extent.style.width = `${width + hiddenWidth}px`;
    extent.style.height = `${height + hiddenHeight}px`;
  }

  /** Columns grow to hold what comes into sight, as a number that is cut short would mislead. */
  function widen(): boolean {
    const lines = down
      .shown()
      .flatMap((row) => indexesIn(row).flatMap((at) => cellLines(view, at)));
    const before = characters;
    characters = Math.max(before, ...lines.map((line) => line.length));
    return characters > before;
  }

  function draw(): void {
    const header = (role: string, column: number, text: string) =>
      element('div', { role, 'aria-colindex': String(column + 2) }, [text]);
    const rowOf = (row: number, cells: HTMLElement[]) =>
      element('div', { role: 'row', 'aria-rowindex': String(row + 2) }, cells);
    const cell = (index: number) => {
      const made = cellOf(view, grid, index);
      return index === selected
        ? Object.assign(made, { id: selectedId, ariaSelected: true })
        : made;
    };
    const labels = across.shown().map((at) => header('columnheader', at, columnLabel(grid, at)));
    sheet.replaceChildren(
      rowOf(-1, [header('columnheader', -1, ''), ...labels]),
      ...down
        .shown()
        .map((at) =>
          rowOf(at, [header('rowheader', -1, rowLabel(grid, at)), ...indexesIn(at).map(cell)]),
        ),
    );
  }

  function select(index: number): void {
    const [row = 0, column = 0] = placeOf((selected = index));
    // A page that is out of sight has no size to go by.
    if (!root.parentElement?.offsetWidth) return;
    do {
      measure();
      down.reveal(row);
      across.reveal(column);
    } while (widen());
    draw();
    root.scrollTo(across.offset(), down.offset());
    scrolledTo = scrollState();
  }

  root.addEventListener('scroll', () => {
    // A pixel may stand for many rows, so the table's own scrolling is not read back.
    if (scrollState() === scrolledTo) return;
    scrolledTo = '';
    down.scrollTo(root.scrollTop);
    across.scrollTo(root.scrollLeft);
    if (widen()) measure();
    draw();
  });
  root.addEventListener('click', ({ target }) => {
    const index = (target as HTMLElement).closest<HTMLElement>('[data-index]')?.dataset.index;
    if (index !== undefined) onSelect(Number(index));
  });
  root.addEventListener('keydown', (event) => {
    const [row = 0, column = 0] = placeOf(selected);
    const moves: Record<string, [row: number, column: number]> =
      event.ctrlKey || event.metaKey
        ? { Home: [0, 0], End: [Infinity, Infinity] }
        : {
            ArrowLeft: [row, column - 1],
            ArrowRight: [row, column + 1],
            ArrowUp: [row - 1, column],
            ArrowDown: [row + 1, column],
            PageUp: [row - down.page(), column],
            PageDown: [row + down.page(), column],
            Home: [row, 0],
            End: [row, Infinity],
          };
    const move = moves[event.key];
    if (!move || event.altKey) return;
    event.preventDefault();
    onSelect(indexNear(grid, ...move));
  });

  return { root, select };
}
