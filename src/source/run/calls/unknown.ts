// Calls whose code is out of sight. A function's name can only make the analysis more careful.
import { isOwning } from '../../lookup/types';
import { shortKey } from '../conditions';
import { noteUse } from '../needs';
import { handOver } from '../ownership';
import type { Call, Run } from '../run';
import { type Cell, unowned, newThing, read, target } from '../values';
import { noteRegistration } from './dynamic-libraries';

const suggestsEnding =
  /release|free|delete|destroy|close|unload|clean|dispose|reset|shutdown|final|deinit|uninit|own|wrap|adopt|guard|defer/i;
const suggestsKeeping = /^set|^add|store|save|push|insert|regist|keep|attach/i;

/** The same call is taken to give the same result. */
export function callUnknown(run: Run, call: Call, object?: Cell): Cell {
  const { name, expression, arguments: values } = call;
  const cells = object ? [object, ...values] : values;
  const things = cells.map(read);
  const key = shortKey(`${name}(${things.map((thing) => thing.key).join()})`);
  const { callee } = expression;
  const isRuntimeCall =
    callee.kind === 'member' && callee.arrow && /^[A-Z]/.test(name) && !things[0]?.definition;
  const mayEnd = !isRuntimeCall && suggestsEnding.test(name);
  const mayKeep = mayEnd || (!isRuntimeCall && suggestsKeeping.test(name));
  noteRegistration(run, call);

  for (const cell of cells) {
    const thing = target(cell);
    thing.lent ||= !isRuntimeCall;
    if (thing.kind === 'session' && !mayKeep) noteUse(run, thing, expression.span);
  }
  for (const cell of values) {
    const { cell: pointed, kind } = read(cell);
    const isGiven = !!cell.movedFrom || (cell.type.holding === 'shared' && kind !== 'session');
    // A session that is merely kept elsewhere needs its Env all the same.
    const mayBeTaken = kind === 'session' ? mayEnd : mayKeep;
    if (isGiven || (mayBeTaken && !isOwning(cell.type))) handOver([cell]);
    // What is passed by address may be written.
    if (pointed && !isOwning(pointed.type) && target(cell).kind !== 'op' && !read(pointed).fields) {
      handOver([pointed]);
      pointed.value = undefined;
    }
  }
  if (object && mayKeep && things[0]?.definition) handOver([object]);
  return unowned(
    newThing('unknown', { key, isStatus: things.some(({ isStatus }) => isStatus) || undefined }),
  );
}
