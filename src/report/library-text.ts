import type { Library, Partitioner, Section } from '../data/library';
import type { Dependency } from '../data/links';
import { signatureOf } from '../data/operator';
import type { Operator } from '../data/operator';
import { areOrdinary, describeDependency } from './dependencies';
import { attributeRows, gpuLine, groupsOf, oldestHostsLine, summaryOf } from './outline';
import type { Group } from './outline';
import { plainLine } from './plain';
import { paint, shortPath } from './style';
import type { TextOptions } from './style';

interface Row {
  label: string;
  description?: string;
  aside?: string;
  children?: Row[];
}

/** One long name should not push every signature off the screen. */
const widestAlignment = 32;

function operatorRow(operator: Operator): Row {
  return {
    label: operator.label ?? operator.name,
    description: signatureOf(operator),
    aside: operator.traits.join(', '),
    children: attributeRows(operator),
  };
}

function partitionerRow({ name, strategies }: Partitioner): Row {
  return {
    label: name,
    children: strategies.map((strategy) => ({ label: strategy.name, aside: strategy.operator })),
  };
}

function members(group: Exclude<Group, Section>): Row[] {
  if (group.type === 'partitioners') return group.partitioners.map(partitionerRow);
  if (group.type === 'passes') return group.passes.map(({ name }) => ({ label: name }));
  return group.operators.map(operatorRow);
}

function groupRow(group: Group): Row {
  if (group.type !== 'section') return { label: group.title, children: members(group) };
  const { title, items, isFolded } = group;
  const shown = isFolded ? items.filter(({ detail }) => detail) : items;
  return {
    label: isFolded ? `${title}: ${items.length}` : title,
    aside: shown.length < items.length ? '--format json lists them' : undefined,
    children: shown.map(({ name, detail }) => ({ label: name, description: detail })),
  };
}

function dependencyRows({ dependencies = [] }: Library, options: TextOptions): Row[] {
  const rowOf = (dependency: Dependency): Row => ({
    label: dependency.name,
    aside: describeDependency(dependency, (file) => shortPath(file, options) || '.'),
    children: dependency.dependencies.map(rowOf),
  });
  return areOrdinary(dependencies)
    ? []
    : [{ label: 'Dependencies', children: dependencies.map(rowOf) }];
}

export function draw(rows: Row[], indent: string, options: TextOptions): string[] {
  const widest = rows.reduce((width, { label }) => Math.max(width, label.length), 0);
  return rows.flatMap(({ label, description = '', aside = '', children = [] }, index) => {
    const isLast = index === rows.length - 1;
    const rest = [plainLine(description), paint(plainLine(aside), 'dim', options)].filter(Boolean);
    const name = plainLine(label).padEnd(rest.length > 0 ? Math.min(widest, widestAlignment) : 0);
    const line = indent + (isLast ? '└─ ' : '├─ ') + [name, ...rest].join('  ');
    return [line, ...draw(children, indent + (isLast ? '   ' : '│  '), options)];
  });
}

/** A library as a tree, arranged as in the sidebar. */
export function libraryText(library: Library, options: TextOptions): string[] {
  const rows: Row[] = [
    ...groupsOf(library).map(groupRow),
    ...[gpuLine(library) ?? [], oldestHostsLine(library) ?? []].flat().map((label) => ({ label })),
    ...dependencyRows(library, options),
    ...(library.unload && library.status === 'loaded' ? [{ label: library.unload.summary }] : []),
    ...library.messages.map((message) => ({ label: `Message: ${message}` })),
    ...library.notes.map((note) => ({ label: note })),
  ];
  return [libraryHeading(library, options), ...draw(rows, '', options)];
}

export function libraryHeading(library: Library, options: TextOptions): string {
  const title = paint(plainLine(shortPath(library.path, options)), 'bold', options);
  return `${title}  ${paint(summaryOf(library), 'dim', options)}`;
}
