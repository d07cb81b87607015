// Reads a function's text, with no parse, for the loans that may outlast their owners.
// Most code takes a pointer, uses it and drops it within one block, and is not worth a run.
import type { FunctionDefinition, TypeName } from '../syntax/syntax';
import { matchAt, mentionsOf } from './mentions';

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
    const local = declarationOf(code, name);
    const lent = definition.parameters.flatMap(({ name: own, type }, index) => {
      return isIndirect(type) && mentionsOf(local ?? '', own).length > 0 ? index : [];
    });
    const isParameter = lent.some((index) => definition.parameters[index]?.name === name);
    // A local pointer or reference may lead to an owner that ends by any means.
    const isAlias = !isParameter && /^\w[\s*&]*[*&]|\.(data|get)\s*\(/.test(local ?? '');
    const isInTemporary = /&.*\)\s*(\[|\.\s*(front|back|at)\b)/s.test(local ?? '');
    exposure.mayBreak ||=
      isTemporary ||
      isInTemporary ||
      (isAlias ? anyMayEnd(code.slice(start), goesOn) : mayEnd(code, name, start)) ||
      (goesOn && !!local && !isParameter);
    exposure.lendsOut ||= goesOn;
    if (goesOn) exposure.lentParameters.push(...lent);
  }
  return exposure;
}

const afterType = /(?<=(?<!return|else)([\w>][\s*&]+))/y;
const restOfDeclaration = /\s*([;,)[]|[=({:][^;]*)/y;

/** From the last character of a variable's type to the end of its initialiser. */
function declarationOf(code: string, name: string): string | undefined {
  for (const at of mentionsOf(code, name)) {
    const type = matchAt(afterType, code, at)?.[1];
    const rest = type && matchAt(restOfDeclaration, code, at + name.length)?.[0];
    if (rest) return type + name + rest;
  }
  return undefined;
}

const changed =
  /\s*((\.|->)\s*(push_back|emplace_back|insert|resize|reserve|assign|clear|reset|release)\b|=[^=])/y;
const freed = /(?<=(free|delete|Release\w+)\W+)/y;

/** Whether the code from `start` on may free, replace or grow the owner of some name. */
function mayEnd(code: string, name: string, start: number): boolean {
  return mentionsOf(code, name, start).some(
    (at) => matchAt(changed, code, at + name.length) ?? matchAt(freed, code, at),
  );
}

const anyChange = new RegExp(String.raw`\w${changed.source}|(free|delete|Release\w+)\W+\w`);

function anyMayEnd(code: string, goesOn: boolean): boolean {
  return (goesOn ? anyChange : /\b(free|delete)\b/).test(code);
}

const statementSoFar = /(?<=([^;}]{0,400}))/y;
const asValue = /(?<=(?<![\w.>*])(&\s*)?)\w+\b(?!\s*(\.|->))(\s*\[)?/y;

/** Whether the value of the expression at `start` may be kept anywhere but in a new local variable. */
function travels(code: string, start: number, depth = 0): boolean {
  const before = matchAt(statementSoFar, code, start)?.[1] ?? '';
  const statement = before.replace(/^[^]*(\)|else|try|do)\s*\{/, '');
  const callee = enclosingCall(statement);
  if (callee !== undefined) return keeper.test(callee);
  const name = declaration.exec(statement)?.[1];
  if (!name) return /return|=|\{/.test(statement);
  if (depth > 3) return true;
  return mentionsOf(code, name, start + 1).some((at) => {
    const use = matchAt(asValue, code, at);
    if (!use) return false;
    const { 1: address = '', 3: index } = use;
    return (!index || !!address) && travels(code, at - address.length, depth + 1);
  });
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
