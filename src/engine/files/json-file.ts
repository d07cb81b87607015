// JSON as people write it, with comments and trailing commas, and the line of each mistake in it.
import { readFileSync, statSync } from 'node:fs';
import { findNodeAtLocation, getNodeValue, parseTree, printParseErrorCode } from 'jsonc-parser';
import type { JSONPath, Node, ParseError } from 'jsonc-parser';
import type { Location, RelatedPlace } from '../../data/finding';
import { messageOf } from '../../data/input-error';
import { decodeSource } from '../source/source-text';

const largestBytes = 16 * 2 ** 20;

export interface JsonFile {
  /** Undefined if the file is empty, or has mistakes. */
  value: unknown;
  mistakes: RelatedPlace[];
  /** Where a value is written, or else the nearest thing around it. */
  locate(at: JSONPath, part?: 'name'): Location;
}

const complaints: Partial<Record<ReturnType<typeof printParseErrorCode>, string>> = {
  InvalidSymbol: 'This is not JSON. Put text in straight double quotes',
  PropertyNameExpected: 'A name in double quotes is missing here',
  ValueExpected: 'A value is missing here',
  ColonExpected: 'A colon is missing here',
  CommaExpected: 'A comma is missing before this',
  CloseBraceExpected: 'A closing } is missing',
  CloseBracketExpected: 'A closing ] is missing',
  EndOfFileExpected: 'There is more text after the end',
  UnexpectedEndOfString: 'This text has no closing quote',
  UnexpectedEndOfComment: 'This comment has no end',
  InvalidEscapeCharacter:
    'A backslash in text must be doubled. In a path, a forward slash also works',
};

function complaintOf({ error, offset }: ParseError, text: string): string {
  // Python's json.dump writes these bare.
  const [word] = /^(NaN|-?Infinity)\b/.exec(text.slice(offset)) ?? [];
  if (word) return `JSON has no ${word}. In a tensor, write "${word}" with its quotes`;
  return complaints[printParseErrorCode(error)] ?? 'This is not valid JSON';
}

/** The names that an object has twice. A parser would keep the last in silence. */
function repeatedNames({ type, children = [] }: Node): Node[] {
  const seen = new Set<unknown>();
  const names = type === 'object' ? children.flatMap((each) => each.children?.[0] ?? []) : [];
  const repeated = names.filter(({ value }) => seen.size === seen.add(value).size);
  return [...repeated, ...children.flatMap(repeatedNames)];
}

/** Finds the lines once, since a file may have thousands of places to name. */
function spanLocator(path: string, text: string) {
  const starts = [0, ...Array.from(text.matchAll(/\r\n?|\n/g), (end) => end.index + end[0].length)];
  return ({ offset, length }: { offset: number; length: number }): Location => {
    let [line, after] = [1, starts.length + 1];
    while (after - line > 1) {
      const middle = (line + after) >> 1;
      if ((starts[middle - 1] ?? 0) <= offset) line = middle;
      else after = middle;
    }
    const column = offset - (starts[line - 1] ?? 0) + 1;
    return { path, line, column, endLine: line, endColumn: column + length };
  };
}

type ValueOf = (root: Node, text: string) => unknown;

export function parseJsonFile(
  file: string,
  text: string,
  valueOf: ValueOf = getNodeValue,
): JsonFile {
  const locateSpan = spanLocator(file, text);
  const errors: ParseError[] = [];
  const root = parseTree(text, errors, { allowTrailingComma: true, allowEmptyContent: true });
  // Later errors mostly follow from the first.
  const mistakes = errors.slice(0, 1).map((error) => ({
    message: `${complaintOf(error, text)}.`,
    location: locateSpan(error),
  }));
  for (const name of root && mistakes.length === 0 ? repeatedNames(root) : []) {
    const message = `${JSON.stringify(name.value)} is given twice. Keep one of them.`;
    mistakes.push({ message, location: locateSpan(name) });
  }

  function locate(at: JSONPath, part?: 'name'): Location {
    const node = root && findNodeAtLocation(root, at);
    if (!node) return at.length > 0 ? locate(at.slice(0, -1)) : { path: file };
    return locateSpan((part && node.parent?.children?.[0]) ?? node);
  }
  return {
    value: root && mistakes.length === 0 ? valueOf(root, text) : undefined,
    mistakes,
    locate,
  };
}

function readText(file: string, unsaved?: string): string {
  // Reading a pipe would wait for good.
  if (unsaved === undefined && !statSync(file).isFile())
    throw new Error('it is not a regular file');
  if ((unsaved?.length ?? statSync(file).size) > largestBytes)
    throw new Error(`it is larger than ${largestBytes / 2 ** 20} MB`);
  return unsaved?.replace(/^\ufeff/, '') ?? decodeSource(readFileSync(file));
}

/** `text` stands in for what is on disk. */
export function readJsonFile(file: string, text?: string, valueOf?: ValueOf): JsonFile {
  try {
    return parseJsonFile(file, readText(file, text), valueOf);
  } catch (error) {
    const location = { path: file };
    const why = error instanceof RangeError ? 'it is nested too deeply' : messageOf(error);
    const mistakes = [{ message: `It cannot be read: ${why}.`, location }];
    return { value: undefined, mistakes, locate: () => location };
  }
}
