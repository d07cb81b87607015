// A checked model in the Operators view, as plain data.
import path from 'node:path';
import type { Finding } from '../../data/finding';
import { isSignatureMiss } from '../../data/model-check';
import type { Candidate, Miss, NeededOperator } from '../../data/model-check';
import { withCommas } from '../../data/numbers';
import { qualifiedName } from '../../data/operator';
import { describeMiss, describeNeed, summariseModel } from '../../report/model-outline';
import { countOf } from '../../report/outline';
import { errorRow } from '../libraries/row';
import type { Row } from '../libraries/row';
import type { Supplier } from './suppliers';
import type { ModelEntry } from './watched-models';

type Look = Pick<Row, 'icon' | 'tone'>;

const order: NeededOperator['status'][] = ['missing', 'mismatched', 'unchecked', 'supplied'];

export function modelStateOf({ result, error, waitsFor = [] }: ModelEntry): string {
  if (error !== undefined) return 'could not be checked';
  if (!result) return 'checking…';
  return (waitsFor.length > 0 ? 'may be out of date · ' : '') + summariseModel(result.model);
}

function toneOf(findings: Finding[]): Row['tone'] {
  const alarms = ['error', 'warning'] as const;
  return alarms.find((level) => findings.some(({ severity }) => severity === level));
}

function openSource({ name, domain, library }: Omit<Candidate, 'from'>): Row['click'] {
  if (!library) return undefined;
  return {
    command: 'opvet.goToOperator',
    argument: { role: 'operator', name, domain, library },
  };
}

function loadRow({ library, names }: Supplier): Row {
  return {
    label: `Load ${path.basename(library)}`,
    description: names.length > 0 ? `names ${names.join(', ')}` : 'not loaded yet',
    icon: 'add',
    tooltip: {
      title: library,
      paragraphs: ['This library is not loaded, and may have what the model lacks.'],
    },
    click: { command: 'opvet.loadLibrary', argument: library },
  };
}

function waitRow(library: string): Row {
  return {
    label: `Waiting for ${path.basename(library)}`,
    description: 'still loading',
    icon: 'loading~spin',
  };
}

function missRow(miss: Miss): Row {
  const [label, description] = describeMiss(miss);
  const { nearest, nodes, places } = miss;
  const more = nodes > places.length ? [`${countOf(nodes, 'node')} in all`] : [];
  const rule = isSignatureMiss(miss) ? 'signature-mismatch' : 'unregistered-operator';
  return {
    label,
    description,
    icon: nearest ? 'lightbulb' : 'circle-slash',
    tooltip: { title: label, paragraphs: [description, ...places, ...more] },
    click: (nearest && openSource(nearest)) ?? { command: 'opvet.explainRule', argument: rule },
  };
}

function needRow(operator: NeededOperator, all: Finding[], suppliers: Supplier[]): Row {
  const { status, reason, misses, opset, library, nodes } = operator;
  const label = qualifiedName(operator);
  const findings = all.filter((finding) => finding.operator === label);
  const tone = toneOf(findings);
  // A near miss in a loaded library is a better lead than a guess.
  const mayGuess = !misses.some(({ nearest }) => nearest?.library);
  const offers = (status === 'missing' ? suppliers : [])
    .filter(({ names }) => (names.length === 0 ? mayGuess : names.includes(operator.name)))
    .map(loadRow);
  const looks: Record<typeof status, Look> = {
    supplied: { icon: 'pass', tone: 'passed' },
    unchecked: { icon: 'question' },
    missing: { icon: tone ?? 'info', tone },
    mismatched: { icon: tone ?? 'info', tone },
  };
  return {
    label,
    description: describeNeed(operator),
    ...looks[status],
    tooltip: {
      title: label,
      facts: [
        ['Nodes', withCommas(nodes)],
        ['Opset', opset?.toString()],
        ['Library', library],
      ],
      paragraphs: [reason ?? '', ...findings.map(({ message }) => message)],
    },
    click: openSource(operator),
    children: [
      ...offers,
      ...misses.filter(({ nearest }) => nearest ?? offers.length === 0).map(missRow),
    ],
    phase: status,
  };
}

/** What the user can do about operators that no loaded library has. */
function adviceRows(operators: NeededOperator[], withheld: string | undefined): Row[] {
  if (withheld) return [{ label: withheld, icon: 'shield' }];
  const isUnheardOf = ({ misses }: NeededOperator) =>
    misses.some(({ nearest }) => !nearest?.library);
  if (!operators.some(isUnheardOf)) return [];
  return [{ label: 'Load a library…', icon: 'add', click: { command: 'opvet.loadLibrary' } }];
}

function contentRows({
  result,
  error,
  withheld,
  suppliers = [],
  waitsFor = [],
}: ModelEntry): Row[] {
  if (error !== undefined) return [errorRow(error)];
  if (!result) return [];
  const { operators, notes } = result.model;
  return [
    ...waitsFor.map(waitRow),
    ...operators
      .toSorted((a, b) => order.indexOf(a.status) - order.indexOf(b.status))
      .map((operator) => needRow(operator, result.findings, suppliers)),
    ...adviceRows(operators, withheld),
    ...notes.map((label) => ({ label, icon: 'info' })),
  ];
}

/** `place` is the path to show; its folder tells apart models of one name when `ambiguous`. */
export function modelRow(entry: ModelEntry, place: string, ambiguous: boolean): Row {
  const { result, error, checking } = entry;
  const state = modelStateOf(entry);
  const size = result ? [countOf(result.model.nodes, 'node')] : [];
  return {
    menu: 'model',
    label: path.basename(entry.path),
    description: ambiguous ? `${path.dirname(place)} · ${state}` : state,
    icon: checking ? 'loading~spin' : 'circuit-board',
    tone: error === undefined ? toneOf(result?.findings ?? []) : 'error',
    tooltip: { title: place, paragraphs: [[...size, state].join(' · ')] },
    // The row above has the model's name, and a sidebar is narrow.
    children: contentRows({ ...entry, error: error?.replace(`${entry.path} `, '') }),
  };
}
