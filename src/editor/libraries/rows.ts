// The contents of the Operators view, as plain data.
import path from 'node:path';
import type { Registration } from '../../engine/operator-source';
import type { Finding } from '../../model/finding';
import { isOrtOperator } from '../../model/library';
import type { Library, Operator, Partitioner, UnloadAdvice } from '../../model/library';
import { countOf, groupsOf, signatureOf, summaryOf, traitsOf } from '../../report/outline';
import type { Group } from '../../report/outline';
import { plainLines } from '../../report/plain';
import { checkRows } from '../checks/check-rows';
import { isChecking } from '../checks/checkup';
import { dependencyRows } from './dependency-rows';
import { isForeign } from './entry';
import type { Entry } from './entry';
import { operatorTooltip } from './tooltip';
import type { Tooltip } from './tooltip';

/** Text is as the library gave it. The view makes it inert. */
export interface Row {
  label: string;
  description?: string;
  /** A stock icon's id. */
  icon?: string;
  tone?: 'error' | 'warning' | 'info' | 'passed';
  tooltip?: Tooltip;
  click?: { command: `opvet.${string}`; argument?: unknown };
  children?: Row[];
  collapsed?: boolean;
  /** When this changes, `collapsed` applies afresh in place of what the user chose. */
  phase?: string;
  /** Decides which actions the menus offer, on a row that is no library. */
  menu?: 'model' | 'dependency.stray';
}

export interface LibraryRow extends Row {
  library: string;
  /** Decides which actions the row's menus offer. */
  state: 'offered' | 'foreign' | 'loading' | 'checking' | 'followed';
}

/** More rows than this would bury the other libraries. */
const longestOpenGroup = 50;
const outputLinesShown = 20;

const pauses: Record<NonNullable<Entry['paused']>, [summary: string, advice: string]> = {
  missing: ['file is missing', 'It loads again once it is built.'],
  untrusted: ['not loaded in Restricted Mode', 'It loads once you trust the workspace.'],
  cancelled: ['load cancelled', 'It runs again after a rebuild, or on Reload Library.'],
  crashed: ['crashed last time', 'It runs again after a rebuild, or on Reload Library.'],
  'timed-out': ['timed out last time', 'It runs again after a rebuild, or on Reload Library.'],
};

const unloadLooks: Record<UnloadAdvice['verdict'], Pick<Row, 'icon' | 'tone'>> = {
  never: { icon: 'lock', tone: 'warning' },
  unsafe: { icon: 'warning', tone: 'error' },
  'after-sessions': { icon: 'unlock' },
  'stays-mapped': { icon: 'pinned' },
  unknown: { icon: 'question' },
};

export function hasFailed({ inspection, error }: Entry): boolean {
  const status = inspection?.library.status ?? 'not-loaded';
  return error !== undefined || (status !== 'loaded' && status !== 'not-loaded');
}

export function stateOf(entry: Entry): string {
  const { loading, paused, error, inspection } = entry;
  if (isForeign(entry)) return 'for another system';
  if (loading) return 'loading…';
  if (error !== undefined) return 'could not be loaded';
  if (paused) return [inspection?.library.runtime, pauses[paused][0]].filter(Boolean).join(' · ');
  return inspection ? summaryOf(inspection.library) : 'not loaded';
}

/** `place` is the path to show; its folder tells apart libraries of one name when `ambiguous`. */
export function libraryRow(
  entry: Entry,
  place: string,
  ambiguous = false,
  shorten = (file: string) => file,
): LibraryRow {
  const { library, findings = [] } = entry.inspection ?? {};
  const name = path.basename(entry.path);
  const advice = entry.paused ? [pauses[entry.paused][1]] : [];
  const row = {
    library: entry.path,
    state: menuStateOf(entry),
    label: name,
    description: ambiguous ? `${path.dirname(place)} · ${stateOf(entry)}` : stateOf(entry),
    ...lookOf(entry),
    tooltip: {
      title: place,
      paragraphs: [stateOf(entry), ...advice, ...(library?.notes ?? [])],
    },
    collapsed: !entry.followed,
  };
  if (isForeign(entry))
    return {
      ...row,
      tooltip: { title: place, paragraphs: findings.map(({ message }) => message) },
    };
  return {
    ...row,
    children: [
      ...advice.map((label) => ({ label, icon: 'info' })),
      ...(entry.error === undefined ? [] : [errorRow(entry.error)]),
      ...findings.map((finding) => findingRow(finding, name)),
      ...(library ? contentRows(library, findings, hasFailed(entry), shorten) : []),
      ...checkRows(entry),
    ],
  };
}

function menuStateOf(entry: Entry): LibraryRow['state'] {
  if (entry.loading) return 'loading';
  if (isChecking(entry)) return 'checking';
  if (isForeign(entry)) return 'foreign';
  return entry.followed ? 'followed' : 'offered';
}

function lookOf(entry: Entry): Pick<Row, 'icon' | 'tone'> {
  if (entry.loading || isChecking(entry)) return { icon: 'loading~spin' };
  if (isForeign(entry)) return { icon: 'circle-slash' };
  if (hasFailed(entry)) return { icon: 'error', tone: 'error' };
  if (entry.paused) return { icon: 'debug-pause' };
  if (!entry.followed) return { icon: 'circle-large-outline' };
  const troubled = entry.inspection?.findings.some(({ severity }) => severity !== 'info');
  return { icon: 'library', tone: troubled ? 'warning' : undefined };
}

function contentRows(
  library: Library,
  findings: Finding[],
  failed: boolean,
  shorten: (file: string) => string,
): Row[] {
  const output = library.output ?? findings.find((finding) => finding.output)?.output;
  return [
    ...textRows('Messages', 'comment', library.messages.join('\n'), failed),
    ...textRows('Output', 'output', output ?? '', failed),
    ...groupsOf(library).map((group) => groupRow(group, library)),
    ...dependencyRows(library, shorten),
    ...(library.unload ? [unloadRow(library.unload)] : []),
  ];
}

export function errorRow(message: string): Row {
  const click = { command: 'opvet.showLog' } as const;
  return {
    label: message,
    icon: 'error',
    tone: 'error',
    tooltip: { paragraphs: [message] },
    click,
  };
}

function findingRow({ rule, severity, message, location, output }: Finding, name: string): Row {
  return {
    // The row above has the library's name, and a sidebar is narrow.
    label: message.startsWith(`${name} `) ? message.slice(name.length + 1) : message,
    description: rule,
    icon: severity,
    tone: severity,
    tooltip: { title: rule, paragraphs: [message], code: output && lastLines(output).join('\n') },
    click: location.line
      ? { command: 'opvet.openLocation', argument: location }
      : { command: 'opvet.explainRule', argument: rule },
  };
}

const lastLines = (text: string) => plainLines(text).slice(-outputLinesShown);

/** The end of some text, a row to a line. The log has all that was kept. */
function textRows(label: string, icon: string, text: string, open: boolean): Row[] {
  if (!text.trim()) return [];
  const lines = lastLines(text);
  const cut = plainLines(text).length > lines.length;
  const children = lines.map((line): Row => ({
    label: line,
    icon: 'blank',
    click: { command: 'opvet.showLog' },
  }));
  const description = (cut ? 'last ' : '') + countOf(lines.length, 'line');
  const tooltip = { code: lines.join('\n') };
  return [{ label, description, icon, tooltip, collapsed: !open, children }];
}

function unloadRow({ verdict, summary, reasons }: UnloadAdvice): Row {
  return {
    label: summary,
    ...unloadLooks[verdict],
    tooltip: { title: 'May a host unload this library?', paragraphs: reasons },
  };
}

function groupRow(group: Group, library: Library): Row {
  const [icon, children] = membersOf(group, library);
  return {
    label: group.title,
    description: String(children.length),
    icon,
    children,
    collapsed: children.length > longestOpenGroup,
  };
}

function membersOf(group: Group, library: Library): [icon: string, rows: Row[]] {
  switch (group.type) {
    case 'domain':
    case 'operators':
      return ['symbol-namespace', group.operators.map((each) => operatorRow(each, library))];
    case 'partitioners':
      return [
        'type-hierarchy-sub',
        group.partitioners.map((each) => partitionerRow(each, library)),
      ];
    case 'section':
      return [
        'symbol-interface',
        group.items.map(({ name, detail }) => ({
          label: name,
          description: detail,
          icon: 'symbol-field',
        })),
      ];
    case 'passes':
      return [
        'layers',
        group.passes.map(({ name }) =>
          sourceRow({ role: 'pass', name, library: library.path }, 'symbol-event'),
        ),
      ];
  }
}

export function registrationOf(operator: Operator, library: Library): Registration {
  const { name } = operator;
  return isOrtOperator(operator)
    ? { role: 'ort-operator', name, domain: operator.domain, library: library.path }
    : { role: 'mxnet-operator', name, library: library.path };
}

export function describeOperator(operator: Operator): string {
  return [signatureOf(operator), ...traitsOf(operator)].filter(Boolean).join(' · ');
}

function operatorRow(operator: Operator, library: Library): Row {
  return {
    ...sourceRow(registrationOf(operator, library), 'symbol-method'),
    description: describeOperator(operator),
    tooltip: operatorTooltip(operator),
  };
}

function partitionerRow({ name, strategies }: Partitioner, { path: library }: Library): Row {
  return {
    ...sourceRow({ role: 'partitioner', name, library }, 'symbol-class'),
    description: countOf(strategies.length, 'strategy', 'strategies'),
    children: strategies.map((strategy) => ({
      ...sourceRow({ role: 'strategy', name: strategy.name, library }, 'symbol-property'),
      description: strategy.operator && `runs as ${strategy.operator}`,
    })),
  };
}

function sourceRow(registration: Registration, icon: string): Row {
  return {
    label: registration.name || '(no name)',
    icon,
    click: { command: 'opvet.goToOperator', argument: registration },
  };
}
