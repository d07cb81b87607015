// Finds a name, and the calls of it, in text that has not been parsed.

/** A call. Offsets are in the text that was searched. */
export interface WrittenCall {
  /** Where its object or its qualifiers start. */
  start: number;
  object: string;
  values: string[];
}

const isWordPart = (code: string, index: number) => /\w/.test(code.charAt(index));

/** Where `name` stands as a whole word. */
export function mentionsOf(code: string, name: string, from = 0): number[] {
  const found: number[] = [];
  for (let at = name ? code.indexOf(name, from) : -1; at >= 0; at = code.indexOf(name, at + 1))
    if (!isWordPart(code, at - 1) && !isWordPart(code, at + name.length)) found.push(at);
  return found;
}

/** What a sticky pattern matches at an offset. It may look behind it. */
export function matchAt(pattern: RegExp, code: string, offset: number): RegExpExecArray | null {
  pattern.lastIndex = offset;
  return pattern.exec(code);
}

const callOpening = /\s*(<[^;(]*>)?\s*\(/y;

export function callsOf(code: string, name: string, from = 0): WrittenCall[] {
  return mentionsOf(code, name, from).flatMap((at) => {
    if (!matchAt(callOpening, code, at + name.length)) return [];
    const values = argumentsFrom(code, callOpening.lastIndex).filter((each) => each.trim());
    const start = chainStart(code, at);
    return { start, object: code.slice(start, at), values };
  });
}

function argumentsFrom(code: string, first: number): string[] {
  const items: string[] = [];
  let start = first;
  let index = first;
  for (let depth = 0; index < code.length; index++) {
    const character = code.charAt(index);
    if ('([{'.includes(character)) depth++;
    else if (')]}'.includes(character) && depth-- === 0) break;
    if (character !== ',' || depth > 0) continue;
    items.push(code.slice(start, index));
    start = index + 1;
  }
  return [...items, code.slice(start, index)];
}

const longestChain = 200;
const spaceInChain = /\s*(\.|->)|(?<=(\.|->)\s*(template\s*)?)/y;

/** The start of the chain of names, calls and indexes that ends at an offset. */
function chainStart(code: string, end: number): number {
  let index = end;
  for (let depth = 0; index > Math.max(0, end - longestChain); index--) {
    const character = code.charAt(index - 1);
    if (')]'.includes(character)) depth++;
    else if ('(['.includes(character) && depth > 0) depth--;
    else if (depth > 0 || /[\w.:>-]/.test(character)) continue;
    else if (!/\s/.test(character) || !matchAt(spaceInChain, code, index)) break;
  }
  return index;
}
