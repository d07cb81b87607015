import type { Unit } from '../syntax/syntax';
import type { Span } from '../syntax/text';
import type { Node } from './parser';

export function child(node: Node | undefined, field: string): Node | undefined {
  return node?.children.find((each) => each.field === field);
}

export function childOfType(node: Node | undefined, type: string): Node | undefined {
  return node?.children.find((each) => each.type === type);
}

export function spanOf(unit: Unit, { start, end }: { start: number; end: number }): Span {
  return { source: unit.source, start, end };
}

export function codeOf(unit: Unit, node: Node | undefined): string {
  return node ? unit.code.slice(node.start, node.end) : '';
}
