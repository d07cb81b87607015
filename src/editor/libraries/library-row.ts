// A library's row in the Operators view.
import path from 'node:path';
import type { Finding } from '../../data/finding';
import { hostText } from '../../data/library';
import type { Library, OldestHost, UnloadAdvice } from '../../data/library';
import { countOf, gpuLine, summaryOf } from '../../report/outline';
import { plainLines } from '../../report/plain';
import { changeRows, operatorMarks } from '../changes/change-rows';
import { checkRows } from '../checks/check-rows';
import { isChecking } from '../checks/check-state';
import { runRows } from '../checks/run-rows';
import { dependencyRows } from './dependency-rows';
import { isForeign } from './entry';
import type { Entry } from './entry';
import { registrationRows } from './operator-rows';
import { errorRow } from './row';
import type { Row } from './row';

export interface LibraryRow extends Row {
  library: string;
  /** Decides which actions the row's menus offer. */
  state: 'offered' | 'foreign' | 'loading' | 'checking' | 'followed';
}

const outputLinesShown = 20;

const pauses: Record<NonNullable<Entry['paused']>, [summary: string, advice: string]> = {
  missing: ['file is missing', 'It loads again once it is built.'],
  rebuilding: ['being rebuilt', 'It loads again once it is built.'],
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
  // The changes are those of the last build that loaded.
  const compared = library?.status === 'loaded' ? entry.compared : undefined;
  const advice = entry.paused ? [pauses[entry.paused][1]] : [];
  const row = {
    library: entry.path,
    state: menuStateOf(entry),
    label: name,
    description: ambiguous ? `${path.dirname(place)} · ${stateOf(entry)}` : stateOf(entry),
    ...lookOf(entry),
    tooltip: {
      title: place,
      facts: library?.oldestHosts?.map(oldestHostFact),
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
      ...[...advice, ...whyNotListed(entry)].map((label) => ({ label, icon: 'info' })),
      ...(entry.error === undefined ? [] : [errorRow(entry.error)]),
      ...findings.map((finding) => findingRow(finding, name)),
      ...changeRows(entry.path, compared),
      ...(library ? contentRows(library, { ...entry, compared }, shorten) : []),
      ...checkRows(entry),
      ...runRows(entry),
    ],
  };
}

const oldestHostFact = (host: OldestHost): [string, string] => [
  'Needs at least',
  `${hostText(host)}, as ${host.cause}`,
];

/** Why a library that was asked for is only read. */
function whyNotListed({ followed, loading, paused, inspection }: Entry): string[] {
  const isOnlyRead = followed && !loading && !paused && inspection?.library.status === 'not-loaded';
  return isOnlyRead ? inspection.library.notes : [];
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

function contentRows(library: Library, entry: Entry, shorten: (file: string) => string): Row[] {
  const failed = hasFailed(entry);
  const output =
    library.output ?? entry.inspection?.findings.find((finding) => finding.output)?.output;
  return [
    ...textRows('Messages', 'comment', library.messages.join('\n'), failed),
    ...textRows('Output', 'output', output ?? '', failed),
    ...registrationRows(library, operatorMarks(entry.compared)),
    ...[gpuLine(library) ?? []].flat().map(gpuRow),
    ...dependencyRows(library, shorten),
    ...(library.unload ? [unloadRow(library.unload)] : []),
  ];
}

function findingRow(finding: Finding, name: string): Row {
  const { rule, severity, message, location, output } = finding;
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
    ...(rule === 'plugin-crash' && location.line && { children: stackRows(finding) }),
  };
}

/** The line is at the end of the message, which a sidebar cuts off. */
function stackRows({ location, related }: Finding): Row[] {
  return [{ location, message: undefined }, ...related].map(({ location: place, message }) => ({
    label: [path.basename(place.path), place.line].filter(Boolean).join(':'),
    description: message,
    icon: 'debug-stackframe',
    click: place.line ? { command: 'opvet.openLocation', argument: place } : undefined,
  }));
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

function gpuRow(label: string): Row {
  const reach =
    'Machine code (sm) runs on GPUs of its major version, from its minor one up. PTX (compute) also runs on any newer GPU, unless it has a suffix.';
  return { label, icon: 'chip', tooltip: { paragraphs: [label, reach] } };
}

function unloadRow({ verdict, summary, reasons }: UnloadAdvice): Row {
  return {
    label: summary,
    ...unloadLooks[verdict],
    tooltip: { title: 'May a host unload this library?', paragraphs: reasons },
  };
}
