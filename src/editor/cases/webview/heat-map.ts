// A whole tensor as one picture. Each mark has a shape of its own, so none depends on colour.
import { element } from '../../page/webview/elements';
import { binAt, binsOf, glyphs, heatOf, magnitudeReader, shadeOf } from '../heat-bins';
import type { Bins, Glyph, Heat } from '../heat-bins';
import { indexNear, markAt } from '../tensor-grid';
import type { Grid } from '../tensor-grid';
import type { DrawnTensor } from './cells';

const size = { widest: 260, tallest: 160, thinnest: 24, ofElement: 20, ofMark: 10 };

/** Lines across a square of side 1. */
const strokes: Record<Glyph, string> = {
  none: '',
  'not-finite': 'M.75 .5A.25 .25 0 1 0 .25 .5A.25 .25 0 1 0 .75 .5',
  wrong: 'M.2 .2L.8 .8M.8 .2L.2 .8',
  unwritten: 'M0 1L1 0M0 .5L.5 0M.5 1L1 .5',
};

const short = (value: number) => String(Number(value.toPrecision(4)));

export function createHeatMap(view: DrawnTensor, grid: Grid, onSelect: (index: number) => void) {
  const side = (count: number, most: number) =>
    Math.min(most, Math.max(size.thinnest, count * size.ofElement));
  const [width, height] = [side(grid.columns, size.widest), side(grid.rows, size.tallest)];
  const fine = binsOf(grid, height, width);
  const coarse = binsOf(grid, height / size.ofMark, width / size.ofMark);
  const heat = heatOf(grid, { fine, coarse }, magnitudeReader(view.tensor), (index) =>
    markAt(view, index),
  );

  const canvas = element('canvas', { role: 'img', 'aria-label': `Heat map of ${view.title}` });
  Object.assign(canvas.style, { width: `${width}px`, height: `${height}px` });
  const cursor = element('div', { class: 'cursor' });
  const root = element('figure', {}, [
    element('div', { class: 'map' }, [canvas, cursor]),
    legendOf(heat, view.tensor.type === 'string'),
  ]);

  /** In whole pixels, so that no seam shows between two bins. */
  function boxOf(bins: Bins, bin: number, scale: number) {
    const edge = (at: number, count: number, whole: number) =>
      Math.round((at * whole * scale) / count);
    const [row, column] = [Math.floor(bin / bins.columns), bin % bins.columns];
    const [x, y] = [edge(column, bins.columns, width), edge(row, bins.rows, height)];
    const [right, bottom] = [
      edge(column + 1, bins.columns, width),
      edge(row + 1, bins.rows, height),
    ];
    return [x, y, right - x, bottom - y] as const;
  }

  function paint(): void {
    const scale = window.devicePixelRatio;
    Object.assign(canvas, { width: Math.round(width * scale), height: Math.round(height * scale) });
    const context = canvas.getContext('2d');
    if (!context) return;
    const style = getComputedStyle(document.body);
    const colour = (name: string) => style.getPropertyValue(`--${name}`);
    const [above, below] = [colour('above'), colour('below')];
    heat.values.forEach((value, bin) => {
      if (!heat.range || Number.isNaN(value)) return;
      const shade = shadeOf(value, heat.range);
      context.globalAlpha = 0.06 + 0.94 * Math.abs(shade);
      context.fillStyle = shade < 0 ? below : above;
      context.fillRect(...boxOf(fine, bin, scale));
    });
    context.lineWidth = 1.5 * scale;
    heat.marks.forEach((mark, bin) => {
      const glyph = glyphs[mark] ?? 'none';
      if (glyph === 'none') return;
      const [x, y, across, down] = boxOf(coarse, bin, scale);
      const path = new Path2D();
      path.addPath(new Path2D(strokes[glyph]), new DOMMatrix([across, 0, 0, down, x, y]));
      Object.assign(context, { globalAlpha: 0.75, fillStyle: colour('ground') });
      context.fillRect(x, y, across, down);
      Object.assign(context, { globalAlpha: 1, strokeStyle: colour(glyph) });
      context.stroke(path);
    });
  }

  canvas.addEventListener('click', ({ offsetX, offsetY }) => {
    const row = Math.floor((offsetY / height) * grid.rows);
    const clicked = indexNear(grid, row, Math.floor((offsetX / width) * grid.columns));
    onSelect(markedIn(binAt(grid, coarse, clicked), clicked));
  });

  /** One mark may stand for thousands of elements, and a click on it means the marked one. */
  function markedIn(bin: number, clicked: number): number {
    if (!heat.marks[bin] || markAt(view, clicked)) return clicked;
    for (let index = 0; index < grid.count; index++)
      if (markAt(view, index) && binAt(grid, coarse, index) === bin) return index;
    return clicked;
  }

  function select(index: number): void {
    const [left, top, across, down] = boxOf(coarse, binAt(grid, coarse, index), 1);
    cursor.style.inset = `${top}px ${width - left - across}px ${height - top - down}px ${left}px`;
  }

  return { root, paint, select };
}

function legendOf({ range, marks }: Heat, isText: boolean): HTMLElement {
  const keys: [Glyph, sign: string, meaning: string][] = [
    ['wrong', '×', 'wrong (≠)'],
    ['unwritten', '', 'unwritten (?)'],
    ['not-finite', '○', 'NaN or infinite'],
  ];
  const scale = element('span', { class: 'scale' });
  if (range) {
    const stop = (value: number) => {
      const shade = shadeOf(value, range);
      return `color-mix(in srgb, var(--${shade < 0 ? 'below' : 'above'}) ${6 + 94 * Math.abs(shade)}%, transparent)`;
    };
    const { least, most } = range;
    const zero = least < 0 && most > 0 ? [`${stop(0)} ${(100 * least) / (least - most)}%`] : [];
    scale.style.background = `linear-gradient(90deg, ${[stop(least), ...zero, stop(most)].join()})`;
  }
  return element('figcaption', { class: 'quiet' }, [
    range &&
      element('span', {}, [isText && 'length ', short(range.least), scale, short(range.most)]),
    ...keys
      .filter(([glyph]) => marks.includes(glyphs.indexOf(glyph)))
      .map(([glyph, sign, meaning]) =>
        element('span', {}, [element('span', { class: `key ${glyph}` }, [sign]), meaning]),
      ),
  ]);
}
