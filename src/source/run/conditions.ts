// Evaluates conditions over things whose values are mostly unknown.
import type { Expression } from '../syntax/syntax';
import type { Run } from './run';
import { constant, newThing, read, type Value } from './values';

export interface Outcome {
  holds: boolean;
  /** What had to be guessed. Empty when the values settled it. */
  guesses: string[];
}

/** Evaluates a condition, guessing what is unknown so that it comes out as preferred. */
export function test(
  run: Run,
  condition: Expression,
  preferred: (value: Value) => boolean,
): Outcome {
  if (condition.kind === 'unary' && condition.operator === '!') {
    const inner = test(run, condition.operand, (value) => !preferred(value));
    return { ...inner, holds: !inner.holds };
  }
  if (condition.kind === 'binary' && (condition.operator === '&&' || condition.operator === '||')) {
    const left = test(run, condition.left, preferred);
    if (left.holds === (condition.operator === '||')) return left;
    const right = test(run, condition.right, preferred);
    return { holds: right.holds, guesses: [...left.guesses, ...right.guesses] };
  }
  return testValue(run, read(run.evaluate(condition)), preferred);
}

export function testValue(run: Run, value: Value, preferred: (value: Value) => boolean): Outcome {
  const known = truthOf(value);
  if (known !== undefined) return { holds: known, guesses: [] };
  return { holds: run.path.guess(value, preferred(value)), guesses: [value.key] };
}

function truthOf(value: Value): boolean | undefined {
  if (value.kind === 'constant') return value.value !== 0;
  // An object of a class may convert to either.
  if (value.kind === 'object' || value.kind === 'unknown') return undefined;
  return value.created || /^(address|function|symbol)$/.test(value.kind) ? true : undefined;
}

export function negate(value: Value): Value {
  const known = truthOf(value);
  if (known !== undefined) return { ...constant(Number(!known)), isStatus: value.isStatus };
  const { key, negated, compares, isStatus } = value;
  return { kind: 'unknown', key, negated: !negated, compares, isStatus };
}

export function combine(operator: string, left: Value, right: Value): Value {
  if (operator === '!=') return negate(combine('==', left, right));
  const [a, b] = [left, right].map(({ kind, value }) => (kind === 'constant' ? value : undefined));
  const isStatus = left.isStatus ?? right.isStatus;
  if (operator === '==') {
    if (left.key === right.key) return constant(Number(!left.negated === !right.negated));
    if ((a !== undefined && b !== undefined) || (left.symbolic && right.symbolic))
      return constant(0);
    if (a === 0 || b === 0) return negate(a === 0 ? right : left);
    const [subject, other] = a !== undefined || left.symbolic ? [right, left] : [left, right];
    const isConstant = other.kind === 'constant' || other.symbolic;
    const compares: Value['compares'] = isConstant ? [subject.key, other.key] : undefined;
    return { kind: 'unknown', key: shortKey(`${subject.key}==${other.key}`), compares, isStatus };
  }
  if (operator === '>=') return negate(combine('<', left, right));
  if (operator === '<=') return negate(combine('<', right, left));
  if (operator === '>') return combine('<', right, left);
  if (typeof a === 'number' && typeof b === 'number') {
    if (operator === '<') return constant(Number(a < b));
    if (operator === '+' || operator === '-') return constant(operator === '+' ? a + b : a - b);
  }
  return { kind: 'unknown', key: shortKey(`(${left.key}${operator}${right.key})`), isStatus };
}

/** Keys are built from keys, so a long one is traded for a fresh one. */
export function shortKey(key: string): string {
  return key.length < 200 ? key : newThing('unknown').key;
}
