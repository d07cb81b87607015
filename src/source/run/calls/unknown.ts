// Calls whose code is out of sight. A function's name can only make the analysis more careful.
import { apiFunctionName } from '../../apis/onnxruntime-spelling';
import { traitsOf } from '../../apis/queries';
import { isOwning } from '../../lookup/types';
import type { FunctionDefinition } from '../../syntax/syntax';
import { type Cell, read, target, unowned } from '../cells';
import { shortKey } from '../conditions';
import { callLending } from '../loans/calls';
import { lendToUnseen, resultOfUnseen } from '../loans/unseen';
import { noteUse } from '../needs';
import { derived } from '../new-values';
import { handOver } from '../ownership';
import type { Call, Run } from '../run';
import { checkSetUpForCall } from '../set-up';
import { asInstance, type Comparable, resourceOf } from '../values';
import { noteRegistration } from './dynamic-libraries';

const suggestsEnding =
  /release|free|delete|destroy|close|unload|clean|dispose|reset|shutdown|final|deinit|uninit|own|wrap|adopt|guard|defer/i;
const suggestsKeeping = /^set|^add|store|save|push|insert|regist|keep|attach/i;

/** The same call is taken to give the same result. */
export function callUnknown(
  run: Run,
  call: Call,
  object?: Cell,
  definition?: FunctionDefinition,
): Cell {
  const { name, expression, arguments: values } = call;
  const cells = object ? [object, ...values] : values;
  const given = cells.map(read);
  const key = shortKey(`${name}(${given.map((value) => value.key).join()})`);
  const { callee } = expression;
  const isOfProjectClass = !!asInstance(given[0])?.definition;
  const isRuntimeCall =
    callee.kind === 'member' && callee.arrow && apiFunctionName.test(name) && !isOfProjectClass;
  const mayEnd = !isRuntimeCall && suggestsEnding.test(name);
  const mayKeep = mayEnd || (!isRuntimeCall && suggestsKeeping.test(name));
  noteRegistration(run, call);
  checkSetUpForCall(run, call, object);

  for (const cell of cells) {
    const instance = asInstance(target(cell));
    if (!instance) continue;
    instance.lent ||= !isRuntimeCall;
    if (traitsOf(instance.resource).usedByAnyCall && !mayKeep)
      noteUse(run, instance, expression.span);
  }
  const lent = run.followsLoans ? callLending(run, call, object) : undefined;
  if (run.followsLoans && !lent)
    lendToUnseen(run, call, object, { isRuntimeCall, mayEnd, mayKeep });
  for (const cell of values) {
    const value = read(cell);
    // What is long-lived keeps its needs when it is merely kept elsewhere.
    const { longLived } = traitsOf(resourceOf(value));
    const isGiven = !!cell.movedFrom || (cell.type.holding === 'shared' && !longLived);
    const mayBeTaken = longLived ? mayEnd : mayKeep;
    if (isGiven || (mayBeTaken && !isOwning(cell.type))) handOver([cell]);
    if (value.kind === 'address' && !(lent && value.cell.value?.loans))
      forgetIfWritable(value.cell);
  }
  if (object && mayKeep && isOfProjectClass) handOver([object]);
  const isStatus = given.some((value: Comparable) => value.isStatus) || undefined;
  const result = derived(key, isStatus);
  if (!run.followsLoans) return unowned(result);
  return lent ?? resultOfUnseen(run, call, { object, definition }, result);
}

/** What is passed by address may be written. */
function forgetIfWritable(cell: Cell): void {
  if (isOwning(cell.type)) return;
  const instance = asInstance(read(cell));
  if (traitsOf(instance?.resource).borrowed || instance?.fields) return;
  handOver([cell]);
  cell.value = undefined;
}
