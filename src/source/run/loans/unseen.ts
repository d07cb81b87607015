// What code that is not followed does with loans, and whether its result is an owner.
import { copyingFunctions, copyingMethods, matrixExpressions } from '../../apis/memory';
import { declaredResult } from '../../lookup/memory';
import { isReference } from '../../lookup/references';
import { resolveType, type Type, unknownType, withMemory } from '../../lookup/types';
import type { FunctionDefinition } from '../../syntax/syntax';
import { type Cell, read, unowned } from '../cells';
import { temporary } from '../construction';
import { declaredCell } from '../names';
import type { Call, Run } from '../run';
import { asInstance, type Value } from '../values';
import { forgive, loseBlock } from './blocks';
import { forgiveHeld, readThrough } from './uses';

const asksForSize = /^(size|empty|total|length|rows|cols|type|channels)$/;
const suggestsAccess =
  /^(get|find|lookup|as_|min|max|wrap|m_)|view|ref|span|map|cast|from_blob|_$/i;

/** Unseen code reads through the pointers that it is given, and may rewrite what holds others. */
export function lendToUnseen(
  run: Run,
  { name, expression: { span }, arguments: values }: Call,
  object: Cell | undefined,
  { isRuntimeCall, mayEnd, mayKeep }: Record<'isRuntimeCall' | 'mayEnd' | 'mayKeep', boolean>,
): void {
  if (object?.value?.borrows !== 'tensor' && !mayEnd && !asksForSize.test(name))
    readThrough(run, object?.value, span);
  for (const [index, cell] of values.entries()) {
    const value = read(cell);
    const keeps = cell.type.memory?.keeps;
    // A matrix that is not the first argument may be an output, and get new data.
    if (keeps === 'shared' && (index > 0 || object)) forgive([cell]);
    if (!mayEnd && !(isRuntimeCall && value.borrows === 'tensor')) readThrough(run, value, span);
    if (cell.storage === 'temporary' || (mayKeep && (keeps === 'shared' || keeps === 'unseen')))
      loseBlock(cell);
    // What is filled through its address is most likely a struct of C, which owns nothing.
    if (
      value.kind === 'address' &&
      value.cell.type.memory?.keeps === 'unseen' &&
      !value.cell.block?.isLent
    )
      value.cell.block = { lost: true };
    if (cell.movedFrom && value.borrows) cell.movedFrom.value = undefined;
  }
  forgiveHeld(object && asInstance(object.value)?.definition ? [object, ...values] : values);
}

interface Callee {
  object?: Cell;
  /** The function, if it is in sight but not worth a run. */
  definition?: FunctionDefinition;
}

/** The result of unseen code, as a temporary if it may be an owner. */
export function resultOfUnseen(run: Run, call: Call, callee: Callee, value: Value): Cell {
  const type = resultType(run, call, callee);
  if (type?.memory && type.memory.keeps !== 'view' && type.kind !== 'scalar') {
    const shown = type.kind === 'container' ? type : withMemory(unknownType, type.memory);
    return Object.assign(temporary(run, shown), { value });
  }
  if (callee.object && matrixExpressions.test(call.name))
    return Object.assign(temporary(run, unowned().type), { value, origin: 'expression' as const });
  // With no declaration, a function that works on arguments is taken to give a new object.
  if (callee.object ?? type ?? (call.arguments.length === 0 || !isMaker(run, call)))
    return Object.assign(unowned(value), { origin: 'foreign' as const });
  return Object.assign(temporary(run, unowned().type), { value, origin: 'new' as const });
}

function resultType(run: Run, call: Call, { object, definition }: Callee): Type | undefined {
  const { program, frame } = run;
  const known = (object ? copyingMethods : copyingFunctions).find(([names]) =>
    names.test(call.name),
  );
  if (known && !definition) return withMemory(unknownType, known[1]);
  const mayBeDeclared = object ? !!asInstance(object.value)?.definition : isFunction(run, call);
  const written =
    definition?.returns ??
    (mayBeDeclared ? declaredResult(program, call.name, frame.definition.unit) : undefined);
  if (!written) return undefined;
  const from = definition ?? frame.definition;
  const type = resolveType(program, written, from);
  const mayShare =
    /shared|unseen/.test(type.memory?.keeps ?? '') &&
    (!!object || type.holding === 'shared' || !isMaker(run, call));
  return isReference(program, written, from) || mayShare ? unknownType : type;
}

function isFunction(run: Run, { expression: { callee } }: Call): boolean {
  return callee.kind === 'name' && !declaredCell(run, callee.name, callee.qualifiers);
}

/** Whether neither its name nor its arguments suggest that a function gives access to other data. */
function isMaker(run: Run, call: Call): boolean {
  const { name, arguments: values } = call;
  const isMacro = name === name.toUpperCase();
  const takesPointer = values.some(({ type }) => type.holding === 'raw');
  return !suggestsAccess.test(name) && !isMacro && !takesPointer && isFunction(run, call);
}
