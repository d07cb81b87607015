// `std::transform`, by which names are often turned into pointers.
import type { Expression } from '../../syntax/syntax';
import { nameOf } from '../../syntax/walk';
import { type Cell, read } from '../cells';
import { addElement, someElement } from '../members';
import { store } from '../ownership';
import type { Call, Run } from '../run';

/** Gives the lambda one element, and keeps its result in the other container. */
export function transformOne(run: Run, { expression, arguments: values }: Call): void {
  const { span, arguments: written } = expression;
  const task = values[3] && read(values[3]);
  if (task?.kind !== 'lambda') return;
  const [from, to] = [containerAt(run, written[0]), containerAt(run, written[2])];
  if (!from || to?.type.element?.holding !== 'raw') return;
  const call = { span, arguments: [someElement(from)], enclosing: task.frame };
  store(run, addElement(to), run.invoke(task.code, call), span);
}

/** The container in `x.begin()`, `begin(x)` or `back_inserter(x)`. */
function containerAt(run: Run, iterator: Expression | undefined): Cell | undefined {
  if (iterator?.kind !== 'call' || !/^(c?begin|back_inserter)$/.test(nameOf(iterator.callee)))
    return undefined;
  const { callee, arguments: values } = iterator;
  const named = callee.kind === 'member' ? callee.object : values[0];
  return named?.kind === 'name' || named?.kind === 'member' ? run.evaluate(named) : undefined;
}
