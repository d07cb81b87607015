// The timeline's page.
import type { Trace } from '../../../data/trace';
import { traceCounts } from '../../../report/trace-counts';
import { joinWords } from '../../trace/command-line';
import { formatTime } from '../layout';
import type { ToPage } from '../protocol';
import { createChart } from './chart';
import { button, element } from '../../page/webview/elements';
import { findingList } from './findings';
import { host } from './host';

function listSection(title: string, lines: string[]): HTMLElement | false {
  const items = lines.map((line) => element('li', {}, [line]));
  return (
    items.length > 0 &&
    element('section', {}, [element('h2', {}, [title]), element('ul', {}, items)])
  );
}

function pageOf(trace: Trace, isSaved: boolean, outOfDate?: string): HTMLElement {
  const { command, ending, findings, notes, skipped = [], timeline } = trace;
  const chart = createChart(trace);
  const commandLine = joinWords(command);
  const summary = `The program ${ending} after ${formatTime(timeline.duration)}, with ${traceCounts(trace)}.`;
  const otherNotes = notes.filter((note) => skipped.every(({ reason }) => reason !== note));
  return element('main', {}, [
    element('header', {}, [
      element('div', { class: 'line' }, [
        element('h1', { title: commandLine }, [commandLine]),
        !isSaved && button('Save Trace…', {}, () => host.postMessage({ type: 'save' })),
      ]),
      element('p', { class: 'quiet' }, [summary]),
      outOfDate !== undefined &&
        element('p', { class: 'out-of-date warning', role: 'status' }, [
          `Out of date: ${outOfDate} Trace the program again to see what it does now.`,
        ]),
    ]),
    chart.root,
    findingList(findings, chart.marks),
    listSection(
      'Skipped',
      skipped.map(({ path, reason }) => `${path}: ${reason}`),
    ),
    listSection('Notes', otherNotes),
  ]);
}

function errorPage(message: string): HTMLElement {
  return element('main', { role: 'alert' }, [
    element('h2', {}, ['This trace cannot be shown']),
    element('p', {}, [message]),
  ]);
}

window.addEventListener('message', ({ data, origin }: MessageEvent<ToPage>) => {
  if (origin !== window.origin) return;
  document.body.replaceChildren(
    data.type === 'trace'
      ? pageOf(data.trace, data.isSaved, data.outOfDate)
      : errorPage(data.message),
  );
});
host.postMessage({ type: 'ready' });
