// The result's page.
import { plainLine } from '../../../report/plain';
import { button, element } from '../../page/webview/elements';
import type { FindingView, ResultView, ToPage } from '../protocol';
import { host } from './host';
import { createSection } from './tensor-section';
import type { TensorSection } from './tensor-section';

/** An operator may have hundreds of tensors. */
const mostOpenAtFirst = 6;

const notice = element('p', { class: 'notice', role: 'status' });
let sections = new Map<string, TensorSection>();
let shownId: string | undefined;

function findingItem(
  { rule, severity, message, command, place, output }: FindingView,
  finding: number,
) {
  const link = (label: string, type: 'open' | 'explain') =>
    button(label, { class: 'link' }, () => host.postMessage({ type, finding }));
  const printed = element('pre');
  printed.textContent = output?.join('\n') ?? '';
  return element('li', { class: severity }, [
    element('div', { class: 'line' }, [
      element('strong', {}, [severity === 'info' ? 'hint' : severity]),
      place !== undefined && link(place, 'open'),
      link(rule, 'explain'),
    ]),
    element('p', {}, [message]),
    command && element('code', { class: 'quiet', title: `To repeat it: ${command}` }, [command]),
    output && printed,
  ]);
}

function headerOf({ name, status, facts, reason, cannotAccept }: ResultView): HTMLElement {
  const action = (label: string, type: 'run' | 'debug' | 'accept' | 'edit', title: string) =>
    button(label, { id: type, title }, () => host.postMessage({ type }));
  const accept = action(
    'Accept Outputs',
    'accept',
    cannotAccept ?? 'Make these the expected outputs',
  );
  // Not `disabled`: the button stays in reach of the keyboard, and says why when pressed.
  if (cannotAccept) accept.ariaDisabled = 'true';
  return element('header', {}, [
    element('div', { class: 'line' }, [
      element('span', { class: `status ${status}` }, [status.replace('-', ' ')]),
      element('h1', { title: name }, [name]),
    ]),
    element('p', { class: 'quiet' }, [facts.join(' · ')]),
    element('div', { class: 'line actions' }, [
      action('Run Again', 'run', 'Run this case on the latest build'),
      action('Debug', 'debug', 'Start gdb at the first line of the kernel'),
      action('Edit Case', 'edit', 'Open the case in its file'),
      accept,
    ]),
    notice,
    reason && element('p', { class: 'reason' }, [reason]),
  ]);
}

function redraw(): void {
  for (const section of sections.values()) section.redraw();
}

/** Another run of the same case keeps the open sections, the scroll position and the focused button. */
function show(result: ResultView): void {
  const earlier = result.id === shownId ? sections : undefined;
  const [scrolled, focused] = [earlier ? window.scrollY : 0, document.activeElement?.id];
  shownId = result.id;
  sections = new Map(
    result.tensors.map((view, index) => [
      view.title,
      createSection(view, earlier?.get(view.title)?.root.open ?? index < mostOpenAtFirst),
    ]),
  );
  notice.textContent = '';
  document.body.replaceChildren(
    element('main', {}, [
      headerOf(result),
      element('ul', { 'aria-label': 'Findings' }, result.findings.map(findingItem)),
      ...[...sections.values()].map(({ root }) => root),
    ]),
  );
  redraw();
  if (focused && document.hasFocus()) document.getElementById(focused)?.focus();
  window.scrollTo(0, scrolled);
}

window.addEventListener('message', ({ data, origin }: MessageEvent<ToPage>) => {
  if (origin !== window.origin) return;
  if (data.type === 'result') show(data.result);
  else notice.textContent = plainLine(data.text);
});

let width = 0;
new ResizeObserver(() => {
  if (width !== document.body.clientWidth) redraw();
  width = document.body.clientWidth;
}).observe(document.body);
// VS Code sets a theme's colours as variables on the root.
new MutationObserver(redraw).observe(document.documentElement, { attributeFilter: ['style'] });
host.postMessage({ type: 'ready' });
