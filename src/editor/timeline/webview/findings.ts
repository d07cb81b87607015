// The findings in full, under the numbers that mark them on the timeline.
import type { Finding, Location } from '../../../data/finding';
import { countOf } from '../../../report/outline';
import { formatPlace } from '../layout';
import { button, element } from '../../page/webview/elements';
import { host, openSource } from './host';

function placeOf(location: Location): HTMLElement {
  const title = location.path;
  return location.line === undefined
    ? element('span', { title }, [formatPlace(location)])
    : button(formatPlace(location), { class: 'link', title }, () => openSource(location));
}

function itemOf(finding: Finding, number: number, mark: HTMLElement | undefined): HTMLElement {
  const { rule, severity, message, location, related } = finding;
  const explain = () => host.postMessage({ type: 'explain', rule });
  const places = related.map((place) =>
    element('li', {}, [placeOf(place.location), ` ${place.message}`]),
  );
  return element('li', { class: 'finding' }, [
    element('span', { class: `badge ${severity}` }, [String(number)]),
    element('div', {}, [
      element('div', { class: 'line' }, [
        element('strong', { class: 'severity' }, [severity]),
        placeOf(location),
        button(rule, { class: 'link', title: 'Explain this rule' }, explain),
        mark && button('Show on timeline', { class: 'link' }, () => mark.focus()),
      ]),
      element('p', {}, [message]),
      places.length > 0 &&
        element('details', {}, [
          element('summary', { class: 'quiet' }, [countOf(places.length, 'related place')]),
          element('ul', {}, places),
        ]),
    ]),
  ]);
}

export function findingList(findings: Finding[], marks: Map<number, HTMLElement>): HTMLElement {
  const items = findings.map((finding, index) => itemOf(finding, index + 1, marks.get(index)));
  return element('section', {}, [
    element('h2', {}, ['Findings']),
    items.length > 0 ? element('ol', {}, items) : element('p', {}, ['None in this run.']),
  ]);
}
