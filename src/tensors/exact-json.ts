// JSON whose integers keep every digit. JSON.parse rounds those past 2^53.
import { parseTree } from 'jsonc-parser';
import type { Node, ParseError } from 'jsonc-parser';

/** The value of a node of `text`. An integer that a number cannot hold is its digits, as text. */
export function exactValue(node: Node, text: string): unknown {
  const { type, children = [], offset, length } = node;
  if (type === 'array') return children.map((child) => exactValue(child, text));
  if (type === 'object')
    return Object.fromEntries(
      children.map(({ children: [name, value] = [] }) => [
        String(name?.value),
        value && exactValue(value, text),
      ]),
    );
  if (type !== 'number' || Math.abs(node.value as number) <= Number.MAX_SAFE_INTEGER)
    return node.value;
  const written = text.slice(offset, offset + length);
  // Past the range of a double it stays text too, so that it is not taken for an infinity.
  return (
    /^(-?\d+)(\.0+)?$/.exec(written)?.[1] ?? (Number.isFinite(node.value) ? node.value : written)
  );
}

/** Undefined if it is not JSON. */
export function parseExactJson(text: string): unknown {
  const errors: ParseError[] = [];
  try {
    const root = parseTree(text, errors, { allowTrailingComma: true });
    return root && errors.length === 0 ? exactValue(root, text) : undefined;
  } catch (error) {
    if (error instanceof RangeError) return undefined;
    throw error;
  }
}
