// The keyboard of an ARIA grid, which is a single stop for the Tab key.
const pageRows = 15;

/** `rows` holds the cells that can take the focus. Enter and Space click the one that has it. */
export function enableGridKeys(grid: HTMLElement, rows: HTMLElement[][]): void {
  const places = new Map<EventTarget | null, { row: number; column: number }>();
  rows.forEach((cells, row) =>
    cells.forEach((cell, column) => {
      cell.tabIndex = row === 0 && column === 0 ? 0 : -1;
      places.set(cell, { row, column });
    }),
  );

  let current = rows[0]?.[0];
  grid.addEventListener('focusin', ({ target }) => {
    if (!current || !places.has(target)) return;
    current.tabIndex = -1;
    current = target as HTMLElement;
    current.tabIndex = 0;
  });

  grid.addEventListener('keydown', (event) => {
    const place = places.get(event.target);
    if (!place || event.altKey || event.metaKey) return;
    const { row, column } = place;
    const moves: Record<string, [row: number, column: number]> = event.ctrlKey
      ? { Home: [0, 0], End: [Infinity, Infinity] }
      : {
          ArrowLeft: [row, column - 1],
          ArrowRight: [row, column + 1],
          ArrowUp: [row - 1, column],
          ArrowDown: [row + 1, column],
          PageUp: [row - pageRows, column],
          PageDown: [row + pageRows, column],
          Home: [row, 0],
          End: [row, Infinity],
        };
    const move = moves[event.key];
    if (move) nearest(nearest(rows, move[0]) ?? [], move[1])?.focus();
    else if (event.key === 'Enter' || event.key === ' ') current?.click();
    else return;
    event.preventDefault();
  });
}

function nearest<Item>(items: Item[], index: number): Item | undefined {
  return items[Math.max(0, Math.min(items.length - 1, index))];
}
