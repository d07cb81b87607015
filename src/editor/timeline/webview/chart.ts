// The grid with its ruler, its choice of axis and its zoom.
import type { Trace } from '../../../data/trace';
import { countOf } from '../../../report/outline';
import { formatTime, orderAxis, sectionsOf, timeAxis } from '../layout';
import type { Axis } from '../layout';
import { button, element } from '../../page/webview/elements';
import { createGrid } from './grid';

const deepestZoom = 256;
const pixelsPerTick = 110;
const zoomKeys: Record<string, number> = { '+': 2, '=': 2, '-': 1 / 2, '0': 0 };

export interface Chart {
  root: HTMLElement;
  /** The cell of each finding, by the finding's index. */
  marks: Map<number, HTMLElement>;
}

export function createChart(trace: Trace): Chart {
  const { duration } = trace.timeline;
  const sections = sectionsOf(trace);
  if (sections.length === 0) {
    const text = 'No library, Env, session or thread was seen.';
    return { root: element('p', { class: 'quiet' }, [text]), marks: new Map() };
  }

  const readout = element('p', { class: 'readout quiet' }, [
    'Click a bar or a mark to open its source. Arrow keys move, Enter opens, + and − zoom.',
  ]);
  const grid = createGrid(sections, duration, readout);
  const ticks = element('div', { class: 'track' });
  const corner = element('div', { class: 'label' });
  const ruler = element('div', { class: 'ruler', 'aria-hidden': 'true' }, [corner, ticks]);
  const sheet = element('div', { class: 'sheet' }, [ruler, grid.root]);
  const viewport = element('div', { class: 'viewport' }, [sheet]);

  const byOrder = orderAxis(sections, duration);
  let axis = byOrder;
  let zoom = 1;

  function drawTicks(): void {
    const most = Math.max(1, Math.floor(ticks.clientWidth / pixelsPerTick));
    const labels = axis.ticks(most).map((time) => {
      const label = element('span', { class: 'tick' }, [formatTime(time)]);
      label.style.setProperty('--start', String(axis.positionOf(time)));
      return label;
    });
    ticks.replaceChildren(...labels);
  }

  /** Keeps the selected moment in the middle. A factor of 0 shows the whole run. */
  function zoomBy(factor: number): void {
    zoom = Math.max(1, Math.min(deepestZoom, zoom * factor));
    sheet.style.setProperty('--zoom', String(zoom));
    const selected = grid.root.querySelector('[tabindex="0"]');
    const { left, width } = viewport.getBoundingClientRect();
    const middle = left + (corner.clientWidth + width) / 2;
    viewport.scrollLeft += (selected?.getBoundingClientRect().left ?? middle) - middle;
  }

  const axes: [string, Axis][] = [
    ['Order of events', byOrder],
    ['Time', timeAxis(duration)],
  ];
  const switches = axes.map(([label, chosen]) => {
    const pressed = button(label, { 'aria-pressed': String(chosen === axis) }, () => {
      for (const each of switches) each.ariaPressed = String(each === pressed);
      axis = chosen;
      grid.arrange(axis);
      drawTicks();
      zoomBy(1);
    });
    return pressed;
  });
  const zoomButton = (sign: string, name: string, factor: number) =>
    button(sign, { 'aria-label': name, title: name }, () => zoomBy(factor));

  viewport.addEventListener('keydown', ({ key, ctrlKey, metaKey }) => {
    const factor = zoomKeys[key];
    if (factor !== undefined && !ctrlKey && !metaKey) zoomBy(factor);
  });
  new ResizeObserver(drawTicks).observe(ticks);
  grid.arrange(axis);

  const controls = element('div', { class: 'line' }, [
    element('h2', {}, ['Timeline']),
    element('div', { role: 'group', 'aria-label': 'Axis', class: 'joined' }, switches),
    element('div', { role: 'group', 'aria-label': 'Zoom', class: 'joined' }, [
      zoomButton('−', 'Zoom out', 1 / 2),
      zoomButton('+', 'Zoom in', 2),
      zoomButton('Fit', 'Fit the whole run', 0),
    ]),
  ]);
  const omitted = sections.reduce((sum, section) => sum + section.omitted, 0);
  const caveat =
    omitted > 0 &&
    element('p', {}, [
      `This run was too long to show whole: it had ${countOf(omitted, 'more bar')}.`,
    ]);
  return { root: element('section', {}, [controls, caveat, viewport, readout]), marks: grid.marks };
}
