import { blank, type Stretch } from './mask';

const endsFunctionHead =
  /(?:\)(?:\s|const|noexcept|override|final|mutable|try|&)*(?:->[^;{}()]*|requires\b[^;{}]*|[A-Z][A-Z0-9]*_[A-Z0-9_]+)?|\}\s*|[=(,]\s*\[[^[\]]*\])$/;

/** A macro alone on a line, with no semicolon, which the parser would join to what follows. */
const loneMacro = /^[ \t]*[A-Z][A-Z0-9]*_[A-Z0-9_]+(?:\([^(){};]*\))?[ \t\r]*$(?!\s*[{:;,)=])/gm;

const literal = String.raw`\s*(?:" *"|-?\d[\w.+-]*)\s*`;

/** The rest of a long table of numbers or strings is slow to parse, and says nothing. */
const longTable = new RegExp(
  String.raw`(\{(?:${literal},){16})[-+.,"\s\dA-FLUXa-flux]+(?=\})`,
  'g',
);

export interface Skeleton {
  /** The declarations of a file, with every function body emptied. */
  text: string;
  /** Where each body ends, by where it starts. */
  bodyEnds: Map<number, number>;
}

/** Few bodies matter, so each is parsed when first needed. A mistake in one then spoils no other. */
export function skeletonOf(code: string): Skeleton {
  const { closers, balanced } = matchBraces(code);
  const bodyEnds = new Map<number, number>();
  let text = '';
  let previous = 0;
  for (let open = code.indexOf('{'); open >= 0; open = code.indexOf('{', previous + 1)) {
    const head = code.slice(previous, open).trimEnd().slice(-200);
    previous = open;
    if (!endsFunctionHead.test(head)) continue;
    const close = (balanced ? undefined : closeByIndent(code, open)) ?? closers.get(open);
    previous = close ?? code.length;
    bodyEnds.set(open, Math.min(previous + 1, code.length));
    text = `${(text + code.slice(text.length, open + 1)).padEnd(previous)}}`;
  }
  text += code.slice(text.length);
  const macros = Array.from(text.matchAll(loneMacro), ({ 0: line, index }): Stretch => [
    index,
    index + line.length,
  ]);
  const tables = Array.from(
    text.matchAll(longTable),
    ({ 0: all, 1: kept = '', index }): Stretch => [index + kept.length, index + all.length],
  );
  return { text: blank(text, [...macros, ...tables]), bodyEnds };
}

function matchBraces(code: string): { closers: Map<number, number>; balanced: boolean } {
  const closers = new Map<number, number>();
  const open: number[] = [];
  let strays = 0;
  for (const { 0: brace, index } of code.matchAll(/[{}]/g)) {
    if (brace === '{') open.push(index);
    else if (open.length === 0) strays++;
    else closers.set(open.pop() ?? 0, index);
  }
  return { closers, balanced: strays + open.length === 0 };
}

/** While a brace is still to be typed, layout says best where a body of several lines ends. */
function closeByIndent(code: string, open: number): number | undefined {
  const line = code.slice(code.lastIndexOf('\n', open) + 1, code.indexOf('\n', open));
  if (line.trimEnd().endsWith('}')) return undefined;
  const closer = new RegExp(`\\n[ \\t]{0,${line.search(/\S/)}}\\}`, 'g');
  closer.lastIndex = open;
  return closer.test(code) ? closer.lastIndex - 1 : undefined;
}

/** How deep brackets of any kind nest. */
export function nestingOf(code: string): number {
  let [depth, deepest] = [0, 0];
  for (const bracket of code.match(/[{}()]/g) ?? []) {
    depth = bracket === '{' || bracket === '(' ? depth + 1 : Math.max(0, depth - 1);
    deepest = Math.max(deepest, depth);
  }
  return deepest;
}
