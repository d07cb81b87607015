import path from 'node:path';
import type { Language, Parser, TreeCursor } from '@vscode/tree-sitter-wasm';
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
  const runtime = { locateFile: (name: string) => path.join(folder, name) };
  await Parser.init(runtime);
  quickenIntegers(runtime as typeof runtime & WebAssemblyRuntime);
  const language = await Language.load(path.join(folder, 'tree-sitter-cpp.wasm'));
  const parser = new Parser().setLanguage(language);
  const names = namesIn(language);
  return (text, offset) => parse(parser, names, text, offset);
}

/** What Emscripten adds to the options that it is started with. */
interface WebAssemblyRuntime {
  HEAP32: Int32Array;
  getValue: (address: number, type: string) => number | undefined;
  setValue: (address: number, value: number, type: string) => void;
}

/** Each step of a cursor passes eight integers through these two, which are slow to read their `type`. */
function quickenIntegers(runtime: WebAssemblyRuntime): void {
  const { getValue, setValue } = runtime;
  runtime.getValue = (address, type) =>
    type === 'i32' ? runtime.HEAP32[address >>> 2] : getValue(address, type);
  runtime.setValue = (address, value, type) => {
    if (type === 'i32') runtime.HEAP32[address >>> 2] = value;
    else setValue(address, value, type);
  };
}

/** The name of each type of node by its number, or empty text for punctuation and keywords. */
function namesIn(language: Language): string[] {
  return Array.from(language.types, (name, id) => (language.nodeTypeIsNamed(id) ? name : ''));
}

function parse(parser: Parser, names: string[], text: string, offset: number): Node {
  const { collapsed, originalOffset } = collapseBlanks(text);
  const tree = parser.parse(collapsed);
  if (!tree) throw new Error('The C++ parser gave no tree.');
  const cursor = tree.walk();
  try {
    return copy(cursor, names, (index) => originalOffset(index) + offset);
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

/** Nodes whose insides nothing reads. */
const leaves = new Set([
  'identifier',
  'field_identifier',
  'namespace_identifier',
  'type_identifier',
  'primitive_type',
  'number_literal',
  'string_literal',
]);

function copy(cursor: TreeCursor, names: string[], offsetOf: (index: number) => number): Node {
  const typeHere = () => names[cursor.nodeTypeId] ?? 'ERROR';
  function nodeHere(type: string, depth: number): Node {
    const node: Node = {
      type,
      field: cursor.currentFieldName ?? undefined,
      start: offsetOf(cursor.startIndex),
      end: offsetOf(cursor.endIndex),
      children: [],
    };
    if (depth >= deepestNode || leaves.has(type) || !cursor.gotoFirstChild()) return node;
    do {
      const inner = typeHere();
      if (inner) node.children.push(nodeHere(inner, depth + 1));
    } while (cursor.gotoNextSibling());
    cursor.gotoParent();
    return node;
  }
  return nodeHere(typeHere(), 0);
}
