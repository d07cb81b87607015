// The name of a C++ function as people say it. A whole signature can run to a thousand characters.

/** The name of an operator comes first, since it may hold brackets. */
const token =
  /\boperator\b ?(?:\(\)|\[\]|[-+*/%^&|~!=<>,]+|[\w:]+)|\(anonymous namespace\)::|->|./g;

/** Leaves out the result's type, template arguments, and all from the parameters on. */
export function shortName(signature: string): string {
  let [name, depth] = ['', 0];
  for (const [part] of signature.matchAll(token)) {
    if (part === '<') depth++;
    else if (part === '>') depth--;
    else if (depth > 0 || part.startsWith('(anonymous')) continue;
    else if (part === '(') break;
    else if (part !== ' ') name += part;
    else if (!/\boperator\b/.test(name)) name = '';
  }
  return name || signature;
}
