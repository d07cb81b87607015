// Changes to the text of a cases file. jsonc-parser's own edits would give each number a line, and
// drop the comments in a value that they replace.
import { createScanner, findNodeAtLocation, parseTree, stripComments, visit } from 'jsonc-parser';
import type { Edit, Node, ParseError } from 'jsonc-parser';
import type { CaseJson } from '../../data/case';
import { InputError } from '../../data/input-error';

const lineWidth = 100;

interface Style {
  newline: string;
  /** One level of indentation. */
  step: string;
}

const styleOf = (text: string): Style => ({
  newline: text.includes('\r\n') ? '\r\n' : '\n',
  step: /^(\t| {2,4})(?=["/])/m.exec(text)?.[1] ?? '  ',
});

const endOf = (node: Node) => node.offset + node.length;
const insertion = (offset: number, content: string): Edit => ({ offset, length: 0, content });
const isNested = (value: unknown): value is object => typeof value === 'object' && value !== null;

function indentAt(text: string, offset: number): string {
  return /^[ \t]*/.exec(text.slice(text.lastIndexOf('\n', offset) + 1, offset))?.[0] ?? '';
}

function partsOf(value: object): [label: string, item: unknown][] {
  if (Array.isArray(value)) return value.map((item: unknown) => ['', item]);
  return Object.entries(value)
    .filter(([, item]) => item !== undefined)
    .map(([key, item]) => [`${JSON.stringify(key)}: `, item]);
}

function oneLine(value: unknown): string {
  if (!isNested(value)) return Object.is(value, -0) ? '-0' : JSON.stringify(value);
  const parts = partsOf(value).map(([label, item]) => label + oneLine(item));
  if (Array.isArray(value)) return `[${parts.join(', ')}]`;
  return parts.length > 0 ? `{ ${parts.join(', ')} }` : '{}';
}

/** A row of a tensor stays on one line. `lead` is what comes before the value on its first line. */
function layOut(value: unknown, indent: string, style: Style, lead = '', isOpen = false): string {
  const short = oneLine(value);
  if (!isNested(value)) return short;
  const isRow = Array.isArray(value) && !value.some(isNested);
  if (isRow || (!isOpen && (indent + lead + short).length < lineWidth)) return short;
  const inner = indent + style.step;
  const lines = partsOf(value).map(
    ([label, item]) => style.newline + inner + label + layOut(item, inner, style, label),
  );
  const [open, close] = Array.isArray(value) ? ['[', ']'] : ['{', '}'];
  return open + lines.join(',') + style.newline + indent + close;
}

/** Adds a last item to a list or an object, after any comment on the one before. */
function append(text: string, parent: Node, item: (indent: string) => string): Edit[] {
  const { newline, step } = styleOf(text);
  const last = parent.children?.at(-1);
  const closing = endOf(parent) - 1;
  const start = last ? endOf(last) : parent.offset + 1;
  const tail = text.slice(start, closing);
  const outer = indentAt(text, parent.offset);
  const indentOfLast = last ? indentAt(text, last.offset) : outer;
  const indent = indentOfLast.length > outer.length ? indentOfLast : outer + step;
  const comma = last && !stripComments(tail).includes(',') ? ',' : '';
  const kept = tail.trimEnd();
  const ending = tail.slice(kept.length).includes('\n') ? tail.slice(kept.length) : newline + outer;
  const content = comma + kept + newline + indent + item(indent) + ending;
  return [{ offset: start, length: tail.length, content }];
}

function casesList(text: string): Node {
  const errors: ParseError[] = [];
  const root = parseTree(text, errors, { allowTrailingComma: true });
  const list = root && findNodeAtLocation(root, ['cases']);
  if (errors.length > 0 || list?.type !== 'array')
    throw new InputError('The file is not JSON with a list of "cases". Mend it first.');
  return list;
}

const valueOf = (item: Node, key: string): unknown => findNodeAtLocation(item, [key])?.value;

const hasNoTokens = (text: string) => {
  const scanner = createScanner(text, true);
  scanner.scan();
  return scanner.getTokenLength() === 0;
};

/** The case gets a number after its name if the file has that name already. */
export function addCase(text: string, added: CaseJson): { name: string; edits: Edit[] } {
  const style = styleOf(text);
  if (hasNoTokens(text)) {
    const { newline, step } = style;
    const item = step + step + layOut(added, step + step, style, '', true);
    const lines = ['{', `${step}"version": 1,`, `${step}"cases": [`, item, `${step}]`, '}', ''];
    const lead = text === '' || text.endsWith('\n') ? '' : newline;
    return { name: added.name, edits: [insertion(text.length, lead + lines.join(newline))] };
  }
  const list = casesList(text);
  const taken = new Set(list.children?.map((item) => valueOf(item, 'name')));
  let name = added.name;
  for (let number = 2; taken.has(name); number++) name = `${added.name} ${number}`;
  const item = (indent: string) => layOut({ ...added, name }, indent, style, '', true);
  return { name, edits: append(text, list, item) };
}

function commentsIn(property: string): string[] {
  const text = `{${property}}`;
  const comments: string[] = [];
  visit(text, { onComment: (at, length) => void comments.push(text.slice(at, at + length)) });
  return comments;
}

/** Comments inside the old `expect` move to the lines above it. */
export function setExpected(text: string, index: number, expected: unknown[]): Edit[] {
  const style = styleOf(text);
  const item = casesList(text).children?.[index];
  if (item?.type !== 'object') throw new InputError('The case is no longer in its file.');
  const label = '"expect": ';
  const property = (indent: string) => label + layOut(expected, indent, style, label);
  const old = findNodeAtLocation(item, ['expect'])?.parent;
  if (!old) return append(text, item, property);
  const indent = indentAt(text, old.offset);
  const lines = [...commentsIn(text.slice(old.offset, endOf(old))), property(indent)];
  return [{ offset: old.offset, length: old.length, content: lines.join(style.newline + indent) }];
}
