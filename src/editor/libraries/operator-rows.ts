// The rows for what a library registers.
import type { Library, Partitioner, Section } from '../../data/library';
import { fullName, signatureOf } from '../../data/operator';
import type { Operator } from '../../data/operator';
import type { Registration } from '../../engine';
import {
  attributeRows,
  countOf,
  describeAttribute,
  whyUnknown,
  groupsOf,
} from '../../report/outline';
import type { Group } from '../../report/outline';
import type { OperatorMarks } from '../changes/change-rows';
import type { Row } from './row';
import { operatorTooltip } from './tooltip';

/** More rows than this would bury the other libraries. */
const longestOpenGroup = 50;

export function registrationRows(library: Library, marks: OperatorMarks = new Map()): Row[] {
  return groupsOf(library).map((group) => groupRow(group, library, marks));
}

function groupRow(group: Group, library: Library, marks: OperatorMarks): Row {
  const [icon, children] = membersOf(group, library, marks);
  return {
    label: group.title,
    description: String(children.length),
    icon,
    children,
    collapsed:
      group.type === 'section' && group.isFolded
        ? !group.items.some(({ detail }) => detail)
        : children.length > longestOpenGroup,
  };
}

function sectionRows({ items, role }: Section, { path: library }: Library): Row[] {
  const icon = 'symbol-field';
  return items.map(({ name, detail }) => ({
    ...(role ? sourceRow({ role, name, library }, icon) : { label: name, icon }),
    description: detail,
  }));
}

function membersOf(
  group: Group,
  library: Library,
  marks: OperatorMarks,
): [icon: string, rows: Row[]] {
  switch (group.type) {
    case 'domain':
    case 'operators':
      return ['symbol-namespace', group.operators.map((each) => operatorRow(each, library, marks))];
    case 'partitioners':
      return [
        'type-hierarchy-sub',
        group.partitioners.map((each) => partitionerRow(each, library)),
      ];
    case 'section':
      return ['symbol-interface', sectionRows(group, library)];
    case 'passes':
      return [
        'layers',
        group.passes.map(({ name }) =>
          sourceRow({ role: 'pass', name, library: library.path }, 'symbol-event'),
        ),
      ];
  }
}

export function registrationOf(
  { id, name, domain }: Operator,
  { path, kind }: Library,
): Registration {
  return { role: 'operator', kind, id, name, domain, library: path };
}

export function describeOperator(operator: Operator): string {
  return [signatureOf(operator), ...operator.traits].filter(Boolean).join(' · ');
}

function attributeFact({ attributes, unknownAttributes }: Operator): Operator['facts'] {
  if (unknownAttributes) return [['Attributes', `not known: ${whyUnknown(unknownAttributes)}`]];
  const list = attributes?.map((each) => `${each.name} (${describeAttribute(each)})`);
  return list ? [['Attributes', list.join(', ') || 'none']] : [];
}

function operatorRow(operator: Operator, library: Library, marks: OperatorMarks): Row {
  const mark = marks.get(fullName(operator));
  const icon = operator.unknownAttributes ? 'question' : 'symbol-property';
  const children = attributeRows(operator).map((row) => ({
    ...row,
    icon,
    tooltip: { title: row.label, paragraphs: [row.description] },
  }));
  return {
    ...sourceRow(registrationOf(operator, library), 'symbol-method'),
    ...(operator.label && { label: operator.label }),
    description: describeOperator(operator),
    ...mark?.look,
    tooltip: {
      ...operatorTooltip({ ...operator, facts: [...attributeFact(operator), ...operator.facts] }),
      ...(mark && { paragraphs: mark.messages }),
    },
    ...(children.length > 0 && { children, collapsed: true }),
    menu: 'operator',
    operator: { library: library.path, id: operator.id },
  };
}

function partitionerRow({ name, strategies }: Partitioner, { path: library }: Library): Row {
  return {
    ...sourceRow({ role: 'partitioner', name, library }, 'symbol-class'),
    description: countOf(strategies.length, 'strategy', 'strategies'),
    children: strategies.map((strategy) => ({
      ...sourceRow(
        { role: 'strategy', name: strategy.name, domain: name, library },
        'symbol-property',
      ),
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
