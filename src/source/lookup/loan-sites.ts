// Reads a function's text, with no parse, for the loans that may outlast their owners.
// Most code takes a pointer, uses it and drops it within one block, and is not worth a run.
import type { FunctionDefinition, TypeName } from '../syntax/syntax';

/** A call that makes a loan. Offsets are in the function's text. */
export interface LoanSite {
  start: number;
  /** The expression that gives the owner. Without it, the loan is taken to be at risk. */
  owner?: string;
  /** The loan leaves through an argument, so it is not known where it goes. */
  isWrittenOut?: boolean;
}

export interface Exposure {
  /** An owner may end here while its loan lives. */
  mayBreak: boolean;
  /** A loan may outlive the call. */
  lendsOut: boolean;
  /** The indexes of the parameters that such a loan points into. */
  lentParameters: number[];
}

const declaration =
  /^\s*(?:const\s+)?(?!return\b|else\b)[\w:]+(?:<[^=]*>)?(?:\s+const)?[\s*&]+(?:const\s+)?(\w+)\s*=/;
const keeper =
  /(push|emplace|insert|\b[sS]et|\b[aA]dd|store|keep|Bind|make_|Tensor)\w*(<[^(]*>)?\s*$|Mat\b|Map\b|span|View|\bnew\b|return\s+[\w:<>]+\s*$|\b[A-Z]\w*\s+\w+\s*$/;
const transparent = /(move|_cast<[^(]*>|[^\w\s>]|^|return)\s*$/;
const partAccess =
  /\.\s*(data|c_str|get|ptr|at|front|back)\s*(<[^(]*>)?\s*\([^()]*\)|\w+_cast\s*<[^(]*>|\([\w\s:]+\*\s*\)/g;

/** Whether a parameter of this type leads to an object of the caller's. */
export function isIndirect({ reference, pointers, array, name }: TypeName): boolean {
  return reference || pointers > 0 || array || /span|view/i.test(name);
}

export function codeOf({ unit, head, body }: FunctionDefinition): string {
  return unit.code.slice(head.start, body.end);
}

/** The arguments of the call whose opening bracket is at `open`. */
export function argumentsAt(code: string, open: number): string[] {
  const items = [''];
  for (let [index, depth] = [open + 1, 0]; index < code.length; index++) {
    const character = code.charAt(index);
    if ('([{'.includes(character)) depth++;
    else if (')]}'.includes(character) && depth-- === 0) break;
    items.push(...(character === ',' && depth === 0 ? [''] : [`${items.pop() ?? ''}${character}`]));
  }
  return items;
}

export function exposureOf(definition: FunctionDefinition, sites: LoanSite[]): Exposure {
  const code = codeOf(definition);
  const exposure: Exposure = { mayBreak: false, lendsOut: false, lentParameters: [] };
  for (const { start, owner, isWrittenOut } of sites) {
    if (owner === undefined) return { ...exposure, mayBreak: true, lendsOut: true };
    const plain = owner.replace(partAccess, '');
    const name = /[A-Za-z_]\w*/.exec(plain.replace(/\bthis\s*->/, ''))?.[0] ?? '';
    const isTemporary = /[\w>]\s*[({]|\w\s*[*/]\s*\w/.test(
      plain.replace(/\[[^\]]*\]/g, '').replace(/\+.*/s, ''),
    );
    const goesOn = !!isWrittenOut || travels(code, start);
    const local = new RegExp(
      `(?<!return|else)[\\w>][\\s*&]+${name}\\s*([;,)\\[]|[=({:][^;]*)`,
    ).exec(code)?.[0];
    const lent = definition.parameters.flatMap(({ name: own, type }, index) => {
      return isIndirect(type) && own && new RegExp(`\\b${own}\\b`).test(local ?? '') ? index : [];
    });
    const isParameter = lent.some((index) => definition.parameters[index]?.name === name);
    // A local pointer or reference may lead to an owner that ends by any means.
    const isAlias = !isParameter && /^\w[\s*&]*[*&]|\.(data|get)\s*\(/.test(local ?? '');
    const isInTemporary = /&.*\)\s*(\[|\.\s*(front|back|at)\b)/s.test(local ?? '');
    exposure.mayBreak ||=
      isTemporary ||
      isInTemporary ||
      mayEnd(code.slice(start), isAlias ? '\\w+' : name, goesOn) ||
      (goesOn && !!local && !isParameter);
    exposure.lendsOut ||= goesOn;
    if (goesOn) exposure.lentParameters.push(...lent);
  }
  return exposure;
}

/** Whether code may free, replace or grow the owner of some name. */
function mayEnd(code: string, name: string, goesOn: boolean): boolean {
  const grows = 'push_back|emplace_back|insert|resize|reserve|assign|clear|reset|release';
  if (name === '\\w+' && !goesOn) return /\b(free|delete)\b/.test(code);
  const changes = `\\b${name}\\s*((\\.|->)\\s*(${grows})\\b|=[^=])|(free|delete|Release\\w+)\\W+${name}\\b`;
  return new RegExp(changes).test(code);
}

/** Whether the value of the expression at `start` may be kept anywhere but in a new local variable. */
function travels(code: string, start: number, depth = 0): boolean {
  const before = code.slice(Math.max(0, start - 400), start);
  const statement = before
    .slice(before.search(/(?<=^|[;}]|[)\w]\s*\{\s)[^;}]*$/))
    .replace(/^[^]*(\)|else|try|do)\s*\{/, '');
  const callee = enclosingCall(statement);
  if (callee !== undefined) return keeper.test(callee);
  const name = declaration.exec(statement)?.[1];
  if (!name) return /return|=|\{/.test(statement);
  if (depth > 3) return true;
  const mentions = code
    .slice(start)
    .matchAll(new RegExp(`(?<![\\w.>*])(&\\s*)?${name}\\b(?!\\s*(\\.|->))(\\s*\\[)?`, 'g'));
  return [...mentions].some(
    (match) =>
      (!match[3] || !!match[1]) && match.index > 0 && travels(code, start + match.index, depth + 1),
  );
}

/** The text before the innermost bracket that is still open, but for casts and moves. */
function enclosingCall(statement: string): string | undefined {
  for (let [index, depth] = [statement.length - 1, 0]; index >= 0; index--) {
    if (statement[index] === ')') depth++;
    if (statement[index] !== '(') continue;
    const head = statement.slice(0, index);
    if (depth > 0) depth--;
    else if (!transparent.test(head)) return head;
  }
  return undefined;
}
