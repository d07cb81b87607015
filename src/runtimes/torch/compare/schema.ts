// Reads a schema as the dispatcher prints it.

export interface Parameter {
  /** Empty for a result with none. */
  name: string;
  /** Without aliases and sizes. */
  type: string;
  /** Such as `(a!)`, and whether that is on a list or on its elements. */
  alias: string;
  /** The N of `int[N]`. */
  size?: string;
  defaultValue?: string;
  isKeywordOnly: boolean;
}

export interface Schema {
  parameters: Parameter[];
  results: Parameter[];
  /** Which of the two end in `...`. */
  openEnds: string;
}

const pieces = /"(?:\\.|[^"\\])*"|'(?:\\.|[^'\\])*'|[^]/g;

/** Splits at a character, outside brackets and quotes. */
export function splitOutside(text: string, separator: string): string[] {
  const parts = [''];
  let depth = 0;
  for (const [piece] of text.matchAll(pieces)) {
    if (piece === '(' || piece === '[') depth++;
    if (piece === ')' || piece === ']') depth--;
    if (piece === separator && depth === 0) parts.push('');
    else parts.push(`${parts.pop() ?? ''}${piece}`);
  }
  return parts.map((part) => part.trim()).filter(Boolean);
}

/** `Future(t)` has the form of `Tensor(a)`. */
const aliases = /(?<=[\w\]?)])(?<!Future|RRef|Await)\([\w|*]*!?(?: -> [\w|*]+)?\)/g;

function parameterOf(text: string, isKeywordOnly: boolean): Parameter {
  const [declaration = '', defaultValue] = splitOutside(text, '=');
  const [written = '', name = ''] = splitOutside(declaration, ' ');
  const alias = Array.from(
    written.matchAll(aliases),
    (match) => (written[match.index - 1] === ']' ? '[]' : '') + match[0],
  ).join('');
  const plain = written.replace(aliases, '');
  const size = /\[(\d+)\]/.exec(plain)?.[1];
  return { name, type: plain.replace(/\[\d+\]/, '[]'), alias, size, defaultValue, isKeywordOnly };
}

export function readSchema(text: string): Schema {
  const [head = '', , ...tail] = splitOutside(text.slice(text.indexOf('(')), ' ');
  const inner = (list: string) => splitOutside(list.slice(1, -1), ',');
  const [first = ''] = tail;
  const given = inner(head);
  const results = tail.length === 1 && /^\(.*\)$/s.test(first) ? inner(first) : [tail.join(' ')];
  const star = given.indexOf('*');
  const isParameter = (each: string) => each !== '*' && each !== '...';
  return {
    parameters: given.flatMap((each, at) =>
      isParameter(each) ? parameterOf(each, star >= 0 && at > star) : [],
    ),
    results: results.filter(isParameter).map((each) => parameterOf(each, false)),
    openEnds: [given, results].map((list) => list.includes('...')).join(),
  };
}
