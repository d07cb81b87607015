// Rewrites Objective-C as the C++ that is nearest to it. Every offset holds.
import { spaces } from './mask';

/** The head of a method. It becomes `()`, after which a body is taken for a function's. */
const methodHead = /^[-+][ \t]*\([^;{}@]*(?=[;{])/gm;
const classLine =
  /@(?:interface|implementation|protocol|class|property|synthesize|import|end)\b[^\n{]*/g;
const keyword = /@(?:autoreleasepool|finally|public|protected|private|optional|required)\b|@/g;

/** `[receiver name]` or `[receiver name:first label:second]`, with no other message inside. */
const message = /\[(\s*\w[\w.>()-]*(?:\([^[\]]*\))?)(\s+)(\w+)(?::(?!:)([^[\];]*))?\]/g;
const deepestMessage = 8;

/** `code` has its comments and literals blanked. */
export function objectiveAsCpp(code: string): string {
  let result = code
    .replace(methodHead, (head) => ';m()'.padEnd(head.length))
    .replace(classLine, spaces)
    .replace(keyword, spaces);
  for (let depth = 0; depth < deepestMessage; depth++) result = result.replace(message, asCall);
  return result;
}

function asCall(_: string, receiver: string, gap: string, name: string, values: unknown): string {
  const member = `${receiver}${'.'.padEnd(gap.length)}${name}`;
  if (typeof values !== 'string') return `${member}()`;
  return `${member}(${values.replace(/\s\w+:(?!:)/g, (label) => ','.padEnd(label.length))} )`;
}
