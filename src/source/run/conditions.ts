// Evaluates conditions over values that are mostly unknown.
import type { Expression } from '../syntax/syntax';
import { read } from './cells';
import { constant, derived, newKey, newUnknown } from './new-values';
import type { Run } from './run';
import { type Comparable, literalOf, roleOf, type Value } from './values';

export interface Outcome {
  holds: boolean;
  /** What had to be guessed. Empty when the values settled it. */
  guesses: string[];
}

/** Evaluates a condition, guessing what is unknown so that it comes out as preferred. */
export function test(
  run: Run,
  condition: Expression,
  preferred: (value: Comparable) => boolean,
): Outcome {
  if (condition.kind === 'unary' && condition.operator === '!') {
    const inner = test(run, condition.operand, (value) => !preferred(value));
    return { holds: !inner.holds, guesses: inner.guesses };
  }
  if (condition.kind === 'binary' && (condition.operator === '&&' || condition.operator === '||')) {
    const left = test(run, condition.left, preferred);
    if (left.holds === (condition.operator === '||')) return left;
    const right = test(run, condition.right, preferred);
    return { holds: right.holds, guesses: [...left.guesses, ...right.guesses] };
  }
  return testValue(run, read(run.evaluate(condition)), preferred);
}

export function testValue(
  run: Run,
  value: Value,
  preferred: (value: Comparable) => boolean,
): Outcome {
  const known = truthOf(value);
  if (known !== undefined) return { holds: known, guesses: [] };
  return { holds: run.path.guess(value, preferred(value)), guesses: [value.key] };
}

function truthOf(value: Value): boolean | undefined {
  if (value.kind === 'constant') return value.literal !== 0;
  const role = roleOf(value);
  // An object of a class may convert to either.
  if (role === 'object' || role === 'unknown') return undefined;
  return value.created || role === 'address' || role === 'lambda' || role === 'symbol'
    ? true
    : undefined;
}

export function negate(value: Value): Value {
  const known = truthOf(value);
  const { key, negated, compares, isStatus }: Comparable = value;
  if (known !== undefined) return Object.assign(constant(Number(!known)), { isStatus });
  return newUnknown({ key, negated: !negated, compares, isStatus });
}

export function combine(operator: string, left: Value, right: Value): Value {
  if (operator === '!=') return negate(combine('==', left, right));
  const [a, b] = [literalOf(left), literalOf(right)];
  const [first, second]: [Comparable, Comparable] = [left, right];
  const isStatus = first.isStatus ?? second.isStatus;
  if (operator === '==') {
    if (first.key === second.key) return constant(Number(!first.negated === !second.negated));
    if ((a !== undefined && b !== undefined) || (first.symbolic && second.symbolic))
      return constant(0);
    if (a === 0 || b === 0) return negate(a === 0 ? right : left);
    const isReversed = a !== undefined || first.symbolic;
    const [subject, other] = isReversed ? [second, first] : [first, second];
    const isConstant = (isReversed ? a : b) !== undefined || other.symbolic;
    const compares: Comparable['compares'] = isConstant ? [subject.key, other.key] : undefined;
    return newUnknown({ key: shortKey(`${subject.key}==${other.key}`), compares, isStatus });
  }
  if (operator === '>=') return negate(combine('<', left, right));
  if (operator === '<=') return negate(combine('<', right, left));
  if (operator === '>') return combine('<', right, left);
  if (typeof a === 'number' && typeof b === 'number') {
    if (operator === '<') return constant(Number(a < b));
    if (operator === '+' || operator === '-') return constant(operator === '+' ? a + b : a - b);
  }
  return derived(shortKey(`(${left.key}${operator}${right.key})`), isStatus);
}

/** Keys are built from keys, so a long one is traded for a fresh one. */
export function shortKey(key: string): string {
  return key.length < 200 ? key : newKey();
}
