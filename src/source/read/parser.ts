import path from 'node:path';
import type { Parser, TreeCursor } from '@vscode/tree-sitter-wasm';
import { countUpTo } from '../syntax/text';
import type { Node } from './nodes';

/** Parses text that starts at `offset` in its file. */
export type Parse = (text: string, offset: number) => Node;

/** Long chains of operators nest without brackets. Nothing that far down bears on a lifetime. */
const deepestNode = 400;

let loading: Promise<Parse> | undefined;

/** Loads the grammar from the folder that holds the two .wasm files, once. */
export function loadParser(folder: string): Promise<Parse> {
  loading ??= withLoopAwake(() => load(folder));
  return loading;
}

/**
 * With nothing else to wait for, Node resumes in a state in which the next timer or immediate
 * waits until V8 has optimised the grammar in the background, which takes a third of a second.
 */
async function withLoopAwake<Result>(action: () => Promise<Result>): Promise<Result> {
  const timer = setInterval(() => undefined, 1000);
  try {
    return await action();
  } finally {
    clearInterval(timer);
  }
}

async function load(folder: string): Promise<Parse> {
  const { Language, Parser } = (await import('@vscode/tree-sitter-wasm')).default;
  await Parser.init({ locateFile: (name) => path.join(folder, name) });
  const parser = new Parser();
  parser.setLanguage(await Language.load(path.join(folder, 'tree-sitter-cpp.wasm')));
  return (text, offset) => parse(parser, text, offset);
}

function parse(parser: Parser, text: string, offset: number): Node {
  const { collapsed, originalOffset } = collapseBlanks(text);
  const tree = parser.parse(collapsed);
  if (!tree) throw new Error('The C++ parser gave no tree.');
  const cursor = tree.walk();
  try {
    return copy(cursor, (index) => originalOffset(index) + offset, 0);
  } finally {
    cursor.delete();
    tree.delete();
  }
}

/** Most of a masked text is blank, and the parser pays for each space that it skips. */
function collapseBlanks(text: string) {
  const ends: number[] = [];
  const removed = [0];
  const collapsed = text.replace(/\s{8,}/g, (blank, start: number) => {
    const total = (removed.at(-1) ?? 0) + blank.length - 1;
    ends.push(start + blank.length - total);
    removed.push(total);
    return blank.includes('\n') ? '\n' : ' ';
  });
  const originalOffset = (offset: number) => offset + (removed[countUpTo(ends, offset)] ?? 0);
  return { collapsed, originalOffset };
}

function copy(cursor: TreeCursor, offsetOf: (index: number) => number, depth: number): Node {
  const node: Node = {
    type: cursor.nodeType,
    field: cursor.currentFieldName ?? undefined,
    start: offsetOf(cursor.startIndex),
    end: offsetOf(cursor.endIndex),
    children: [],
  };
  if (depth < deepestNode && cursor.gotoFirstChild()) {
    do {
      if (cursor.nodeIsNamed) node.children.push(copy(cursor, offsetOf, depth + 1));
    } while (cursor.gotoNextSibling());
    cursor.gotoParent();
  }
  return node;
}
