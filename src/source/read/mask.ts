// Text is made fit for the parser by writing spaces over it, so that every offset holds.
import { annotationMacros } from '../apis/onnxruntime-spelling';

export type Stretch = readonly [start: number, end: number];

const commentOrLiteral = new RegExp(
  [
    /\/\/(?:[^\\\r\n]+|\\\r\n|\\[^])*/,
    /\/\*[^]*?(?:\*\/|$)/,
    /\b(?:u8|[uUL])?R"(?<delimiter>[^\s()\\]{0,16})\([^]*?\)\k<delimiter>"/,
    /"(?:[^"\\\r\n]+(?=["\\\r\n]|$)|\\\r\n|\\[^])*"?/,
    /'(?:[^'\\\r\n]|\\[^\r\n][0-9a-fA-F]{0,8})'/,
  ]
    .map((pattern) => pattern.source)
    .join('|'),
  'g',
);

const annotation = new RegExp(
  [
    /\b(?:__declspec|__attribute__|alignas|__launch_bounds__)\s*\((?:[^()]|\((?:[^()]|\([^()]*\))*\))*\)/,
    /\b__(?:global|device|host|shared|constant|forceinline|restrict)(?:__)?\b|\b__(?:std|fast)call\b|\b__cdecl\b/,
    /\b(?:[A-Z][A-Z0-9_]*_)?(?:API|CALL|EXPORTS?|IMPORT|DLL|DLLEXPORT|DECLSPEC|ISPEC|INLINE|PUBLIC|EXTERN_C|NODISCARD)\b(?=\s+[A-Za-z_])/,
    /\b(?:JNIEXPORT|JNICALL|WINAPI|APIENTRY)\b/,
    annotationMacros,
    /\b_(?:In|Out|Inout|Outptr|Frees_ptr)_(?:[a-z_]+_)?\b(?!\s*\()/,
    /\bexport\b(?=\s+(?!module\b|import\b)[\w:[]|\s*\{)/,
    /<<<[^;]{0,400}?>>>/,
  ]
    .map((pattern) => pattern.source)
    .join('|'),
  'g',
);

/** C++20's `module;`, `export module name;` and `import name;`, which the grammar lacks. */
const moduleLine = /^[ \t]*(?:export[ \t]+)?(?:module|import)\b(?:[ \t]+[\w.:<>/" ]+)?;/gm;

const classAnnotation =
  /\b((?:class|struct)\s+)([A-Z][A-Z0-9_]+)(?=\s+(?!final\b)\w+\s*(?:final\s*)?[:{])/g;

/** Blanks comments, what is inside literals, annotation macros, modules' words and CUDA launch brackets. */
export function maskText(text: string): string {
  return text
    .replace(commentOrLiteral, maskLiteral)
    .replace(/\r(?!\n)/g, '\n')
    .replace(/[\u00a0\ufeff\0]/g, ' ')
    .replace(moduleLine, spaces)
    .replace(annotation, maskAnnotation)
    .replace(classAnnotation, (_, keyword: string, macro: string) => keyword + spaces(macro));
}

function maskLiteral(match: string): string {
  if (match.startsWith('/') || match.length < 2) return spaces(match);
  if (match === '"C"') return match;
  return match.startsWith("'") ? "'c'".padEnd(match.length) : `"${spaces(match.slice(2))}"`;
}

function maskAnnotation(match: string, offset: number, text: string): string {
  const namedByDirective = /(#\s*\w+|defined)[ \t]+$/.test(
    text.slice(Math.max(0, offset - 16), offset),
  );
  return namedByDirective ? match : spaces(match);
}

export function spaces(text: string): string {
  return ' '.repeat(text.length);
}

export function blank(text: string, stretches: Stretch[]): string {
  let result = '';
  for (const [start, end] of stretches.toSorted(([left], [right]) => left - right)) {
    if (end <= result.length) continue;
    const kept = text.slice(result.length, Math.max(start, result.length));
    result = (result + kept).padEnd(end);
  }
  return result + text.slice(result.length);
}

export function wordsIn(code: string): Set<string> {
  return new Set(code.match(/[A-Za-z_]\w*/g));
}
