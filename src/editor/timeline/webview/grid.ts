// The bars: a row for each lane, and in it a cell for each moment.
import { countOf } from '../../../report/outline';
import { plainLine } from '../../../report/plain';
import { formatPlace, formatTime } from '../layout';
import type { Axis, Lane, Moment, Section } from '../layout';
import { element } from '../../page/webview/elements';
import { enableGridKeys } from './grid-keys';
import { openSource } from './host';

export interface Grid {
  root: HTMLElement;
  /** The cell of each finding, by the finding's index. */
  marks: Map<number, HTMLElement>;
  /** Moves everything to its place on an axis. */
  arrange(axis: Axis): void;
}

function describe({ label }: Lane, { text, time, location }: Moment): string {
  return `${label}: ${text}, at ${formatTime(time)}${location ? `, ${formatPlace(location)}` : ''}`;
}

export function createGrid(sections: Section[], duration: number, readout: HTMLElement): Grid {
  const spans = new Map<HTMLElement, [start: number, end: number]>();
  const marks = new Map<number, HTMLElement>();
  const rows: HTMLElement[][] = [];
  const faultLines = element('div', { class: 'fault-lines', 'aria-hidden': 'true' });

  function placed(made: HTMLElement, start: number, end = start): HTMLElement {
    spans.set(made, [start, end]);
    return made;
  }

  function cellOf(lane: Lane, moment: Moment): HTMLElement {
    const { time, location, count, finding } = moment;
    const text = describe(lane, moment);
    const look = finding ? `badge ${finding.severity}` : count === undefined ? 'edge' : 'count';
    const cell = element(
      'div',
      {
        role: 'gridcell',
        class: `moment ${look}${location?.line ? ' linked' : ''}`,
        'aria-label': text,
        title: text,
      },
      [(finding ? finding.index + 1 : count)?.toString()],
    );
    cell.addEventListener('click', () => openSource(location));
    cell.addEventListener('focus', () => {
      readout.textContent = plainLine(location?.line ? text : `${text}. No source line is known.`);
    });
    if (finding) {
      // Findings of one moment stand side by side, after the event that they are about.
      const together = lane.moments.filter((other) => other.time === time);
      cell.style.setProperty('--shift', String(together.indexOf(moment)));
      marks.set(finding.index, cell);
      faultLines.append(placed(element('div', { class: finding.severity }), time));
    }
    return placed(cell, time);
  }

  function rowOf(lane: Lane): HTMLElement {
    const { label, bar, moments } = lane;
    const cells = moments.map((moment) => cellOf(lane, moment));
    rows.push(cells);
    const look = `bar${bar?.end === undefined ? ' open' : ''}${bar?.startedAt ? ' linked' : ''}`;
    const strip = element('div', { class: look, 'aria-hidden': 'true' });
    strip.addEventListener('click', () => {
      cells[0]?.focus({ preventScroll: true });
      openSource(bar?.startedAt);
    });
    return element('div', { role: 'row', class: `lane ${bar?.kind ?? ''}` }, [
      element('div', { role: 'rowheader', class: 'label', title: label }, [label]),
      element('div', { role: 'none', class: 'track' }, [
        bar && placed(strip, bar.start, bar.end ?? duration),
        ...cells,
      ]),
    ]);
  }

  function groupOf({ title, lanes, omitted }: Section): HTMLElement {
    const tally =
      omitted > 0 ? `${lanes.length} shown, ${countOf(omitted, 'more', 'more')} left out` : '';
    const heading = element('div', { role: 'rowheader' }, [
      title,
      element('span', { class: 'quiet' }, [tally && ` ${tally}`]),
    ]);
    return element('div', { role: 'rowgroup', 'aria-label': title }, [
      element('div', { role: 'row', class: 'heading' }, [heading]),
      ...lanes.map(rowOf),
    ]);
  }

  const root = element(
    'div',
    { role: 'grid', 'aria-label': 'Timeline', 'aria-readonly': 'true', class: 'grid' },
    [faultLines, ...sections.map(groupOf)],
  );
  enableGridKeys(root, rows);
  return {
    root,
    marks,
    arrange(axis) {
      for (const [{ style }, [start, end]] of spans) {
        style.setProperty('--start', String(axis.positionOf(start)));
        style.setProperty('--end', String(axis.positionOf(end)));
      }
    },
  };
}
