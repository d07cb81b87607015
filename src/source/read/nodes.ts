import type { Unit } from '../syntax/syntax';
import type { Span } from '../syntax/text';

/** A named node of the syntax tree, copied out of WebAssembly, where every look at one is slow. */
export interface Node {
  type: string;
  field: string | undefined;
  start: number;
  end: number;
  children: Node[];
}

export function child(node: Node | undefined, field: string): Node | undefined {
  return node?.children.find((each) => each.field === field);
}

export function childOfType(node: Node | undefined, type: string): Node | undefined {
  return node?.children.find((each) => each.type === type);
}

export const holdsStatements = ({ type }: Node) => /_statement$|^(else|catch)_clause$/.test(type);

/** Whether the parser stumbled in a node. The statements inside it speak for themselves. */
export function hasError(node: Node): boolean {
  return node.type === 'ERROR' || (!holdsStatements(node) && node.children.some(hasError));
}

export function spanOf(unit: Unit, { start, end }: { start: number; end: number }): Span {
  return { source: unit.source, start, end };
}

export function codeOf(unit: Unit, node: Node | undefined): string {
  return node ? unit.code.slice(node.start, node.end) : '';
}
