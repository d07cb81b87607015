// How a loan passes from cell to cell, and through operators.
import { isUnknown, pointerTo, unknownType, withMemory } from '../../lookup/types';
import type { ExpressionOf } from '../../syntax/syntax';
import type { Span } from '../../syntax/text';
import { type Cell, read, unowned } from '../cells';
import { constant, newUnknown, valueWith } from '../new-values';
import { refers, type Run } from '../run';
import type { Value } from '../values';
import { blockOf, type Loan, loseBlock, newLoan, ownsMemory } from './blocks';
import { passBlock } from './moves';
import { readThrough } from './uses';

/** A value that is equal to `value` and has the same elements, but for its loans. */
export function withLoans(value: Value, loans: Loan[] | undefined): Value {
  if (value.kind === 'constant' && !loans) return constant(value.literal);
  if (value.kind === 'constant') return newUnknown({ key: value.key, loans });
  return newUnknown({ key: value.key, elements: (value.elements ??= []), loans });
}

/** A pointer to the data of an owner, or to what a view points at. */
export function pointerInto(run: Run, cell: Cell, span: Span): Value {
  const value = read(cell);
  const { element, memory } = cell.type;
  // What matters in an array of pointers is its elements.
  if (element?.holding === 'raw') return withLoans(value, undefined);
  const own = ownsMemory(cell)
    ? [
        newLoan(
          run,
          blockOf(cell),
          span,
          memory?.lends === 'name' || value.isName ? 'name' : undefined,
        ),
      ]
    : [];
  const pointer = withLoans(value, [...own, ...(value.loans ?? [])]);
  pointer.borrows = value.borrows;
  pointer.mayBeCopy = value.mayBeCopy;
  return pointer;
}

function isArray({ type }: Cell): boolean {
  return type.kind === 'container' && type.memory?.keeps === 'inline' && !type.memory.isText;
}

/** An argument or an operand, with an array as the pointer that it stands for. */
export function decayed(run: Run, cell: Cell, span: Span): Value {
  return isArray(cell) ? pointerInto(run, cell, span) : read(cell);
}

/** The value that `cell` gets from `source`. A block may come with it. */
export function carry(run: Run, cell: Cell, source: Cell, span: Span): Value {
  const value = read(source);
  const isUntyped = isUnknown(cell.type) && !cell.type.memory;
  // What a part of no known type does with an owner cannot be followed.
  if (isUntyped && (cell.partOf ?? cell.storage === 'outside')) loseBlockIfGiven(source);
  else if (isUntyped && !isArray(source)) cell.type = withMemory(cell.type, source.type.memory);
  if (cell.refersTo) return value;
  if (value.loans && cell.partOf) run.loansKept++;
  if (source.movedFrom && value.borrows === 'tensor') source.movedFrom.value = undefined;
  if (!ownsMemory(cell)) return asPointer(run, cell, source, span);

  passBlock(run, cell, source, span);
  const { keeps, isText } = cell.type.memory ?? {};
  const isPointer = cell.type.holding !== 'value' || (keeps === 'shared' && !value.mayBeCopy);
  if (!value.loans || value.borrows || isPointer) return value;
  if (isText ?? cell.partOf?.elements) readThrough(run, value, span);
  const isName = isText && value.loans.some(({ what }) => what === 'name');
  return Object.assign(withLoans(value, undefined), { isName });
}

function loseBlockIfGiven(source: Cell): void {
  const keeps = source.type.memory?.keeps;
  if (source.storage === 'temporary' || keeps === 'shared' || keeps === 'unseen') loseBlock(source);
}

function asPointer(run: Run, cell: Cell, source: Cell, span: Span): Value {
  const value = read(source);
  const isView = cell.type.memory?.keeps === 'view';
  if (source.type.memory?.lends === 'api' && (isView || refers(run, cell.variable?.type)))
    return withLoans(value, [newLoan(run, blockOf(source), span, 'api')]);
  const isPlain = source.type.memory?.isText ?? source.type.kind === 'container';
  if (isArray(source) || (isView && isPlain && ownsMemory(source)))
    return pointerInto(run, source, span);
  loseBlockIfGiven(source);
  const isUntyped = isUnknown(cell.type) && !isView && /member|outside/.test(cell.storage);
  // A string is often copied from a pointer, but an array of numbers cannot be.
  const mayBeCopy =
    isUntyped && value.loans?.some(({ what }) => what !== 'data' || cell.partOf?.elements);
  return mayBeCopy && !value.borrows ? valueWith(value, { mayBeCopy }) : value;
}

/** The loans of `&cell`. */
export function loansOfAddress(run: Run, cell: Cell, span: Span): Loan[] | undefined {
  const whole = cell.partOf?.reachedThrough;
  if (whole && !ownsMemory(whole)) return whole.value?.loans;
  if (refers(run, cell.variable?.type) || cell.type.holding === 'raw') return undefined;
  const what = cell.type.memory?.lends === 'api' ? 'api' : undefined;
  // A pointer to an object is not followed, only one to data.
  if (!what && (cell.type.memory?.lends ?? cell.type.definition)) return undefined;
  return [newLoan(run, blockOf(cell), span, what)];
}

/** What an operator gives, if it is more than `result`: a moved pointer, or a new string. */
export function applyOperator(
  run: Run,
  { operator, span }: ExpressionOf<'binary'>,
  [left, right]: [Cell, Cell],
  result: Value,
): Cell {
  const text = [left, right].find(({ type }) => type.memory?.isText)?.type.memory;
  if (operator === '<<' || text)
    for (const { value } of [left, right]) readThrough(run, value, span);
  const matrix = [left, right].find(({ type }) => isUnknown(type) && type.memory?.keeps === 'heap');
  const memory = text ?? matrix?.type.memory;
  if (memory && /^[-+*/]$/.test(operator)) {
    const cell = unowned(result, withMemory(unknownType, memory));
    run.frame.temporaries.push(cell);
    return cell;
  }
  if (!/^[-+]$/.test(operator)) return unowned(result);
  const [pointer, offset] = [decayed(run, left, span), read(right)];
  if (!pointer.loans || (offset.loans && !offset.mayBeCopy)) return unowned(result);
  const moved = Object.assign(result, { loans: pointer.loans, mayBeCopy: pointer.mayBeCopy });
  return unowned(moved, pointerTo(unknownType, 'raw'));
}
