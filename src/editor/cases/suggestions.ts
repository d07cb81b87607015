// What can be typed at a place in a cases file, besides what its schema says.
import { findNodeAtLocation, getLocation, parseTree } from 'jsonc-parser';
import type { Node } from 'jsonc-parser';
import { signatureOf, qualifiedName } from '../../data/operator';
import type { Attribute, Operator } from '../../data/operator';
import { overloadsNamed } from '../../engine';

export interface Suggestion {
  kind: 'operator' | 'attribute';
  name: string;
  detail: string;
  /** For an attribute whose value is still to be written: one of its type. */
  value?: string;
}

export interface Suggestions {
  items: Suggestion[];
  /** The word that a suggestion replaces, with its quotes. */
  offset: number;
  length: number;
}

const emptyValues: Record<Attribute['type'], string> = {
  float: '1.0',
  int: '1',
  string: '""',
  floats: '[]',
  ints: '[]',
  tensor: '[]',
};

function attributesOf(item: Node | undefined, operators: Operator[], at: number): Suggestion[] {
  const named: unknown = item && findNodeAtLocation(item, ['operator'])?.value;
  if (!item || typeof named !== 'string') return [];
  const properties = findNodeAtLocation(item, ['attributes'])?.children ?? [];
  const current = properties.find(({ offset }) => offset === at);
  const given = properties
    .filter((each) => each !== current)
    .map(({ children }): unknown => children?.[0]?.value);
  return overloadsNamed(named, operators)
    .flatMap(({ attributes = [] }) => attributes)
    .filter(({ name }) => !given.includes(name))
    .map(({ name, type, required }) => ({
      kind: 'attribute',
      name,
      detail: `${type}, ${required ? 'required' : 'optional'}`,
      value: current?.colonOffset === undefined ? emptyValues[type] : undefined,
    }));
}

export function suggestionsAt(text: string, cursor: number, operators: Operator[]): Suggestions {
  const { path, isAtPropertyKey, previousNode } = getLocation(text, cursor);
  const isInWord = previousNode && cursor <= previousNode.offset + previousNode.length;
  const { offset, length } = isInWord ? previousNode : { offset: cursor, length: 0 };
  const [top, index, key] = path;
  let items: Suggestion[] = [];
  if (top === 'cases' && typeof index === 'number') {
    if (key === 'operator' && path.length === 3 && !isAtPropertyKey) {
      items = operators.map((operator) => ({
        kind: 'operator',
        name: qualifiedName(operator),
        detail: signatureOf(operator),
      }));
    } else if (key === 'attributes' && path.length === 4 && isAtPropertyKey) {
      const root = parseTree(text);
      items = attributesOf(root && findNodeAtLocation(root, [top, index]), operators, offset);
    }
  }
  // Overloads, and two builds of one library, share their names.
  return { items: [...new Map(items.map((item) => [item.name, item])).values()], offset, length };
}
