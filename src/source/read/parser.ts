import path from 'node:path';
import type { Parser, TreeCursor } from '@vscode/tree-sitter-wasm';

/** A named node of the syntax tree, copied out of WebAssembly, where every look at one is slow. */
export interface Node {
  type: string;
  field: string | undefined;
  start: number;
  end: number;
  children: Node[];
}

/** Parses text that starts at `offset` in its file. */
export type Parse = (text: string, offset: number) => Node;

/** Long chains of operators nest without brackets. Nothing that far down bears on a lifetime. */
const deepestNode = 400;

let loading: Promise<Parse> | undefined;

/** Loads the grammar from the folder that holds the two .wasm files, once. */
export function loadParser(folder: string): Promise<Parse> {
  loading ??= load(folder);
  return loading;
}

async function load(folder: string): Promise<Parse> {
  const { Language, Parser } = (await import('@vscode/tree-sitter-wasm')).default;
  await Parser.init({ locateFile: (name) => path.join(folder, name) });
  const parser = new Parser();
  parser.setLanguage(await Language.load(path.join(folder, 'tree-sitter-cpp.wasm')));
  return (text, offset) => parse(parser, text, offset);
}

function parse(parser: Parser, text: string, offset: number): Node {
  const tree = parser.parse(text);
  if (!tree) throw new Error('The C++ parser gave no tree.');
  const cursor = tree.walk();
  try {
    return copy(cursor, offset, 0);
  } finally {
    cursor.delete();
    tree.delete();
  }
}

function copy(cursor: TreeCursor, offset: number, depth: number): Node {
  const node: Node = {
    type: cursor.nodeType,
    field: cursor.currentFieldName ?? undefined,
    start: cursor.startIndex + offset,
    end: cursor.endIndex + offset,
    children: [],
  };
  if (depth < deepestNode && cursor.gotoFirstChild()) {
    do {
      if (cursor.nodeIsNamed) node.children.push(copy(cursor, offset, depth + 1));
    } while (cursor.gotoNextSibling());
    cursor.gotoParent();
  }
  return node;
}
