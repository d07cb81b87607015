// Ownership: what storing, overwriting and leaving a scope do to a value.
import { traitsOf } from '../apis/queries';
import { isOwning, isUnknown, lineageOf, withMemory } from '../lookup/types';
import type { Span } from '../syntax/text';
import { type Cell, partsOf, reachableFrom, read } from './cells';
import { noteEnvHome, releaseEndedEnv } from './envs';
import type { Ending } from './events';
import { dropBlock, freeHeap } from './loans/blocks';
import { carry } from './loans/flow';
import { noteDestruction } from './loans/uses';
import { endResource } from './needs';
import { constant } from './new-values';
import { eventAt, type Run, within } from './run';
import { noteDropped } from './set-up';
import { noteNullEnv } from './set-up/empty-envs';
import { asInstance, type Instance, resourceOf, type Value } from './values';

/** Puts the value of `source` into `cell`, and lets go of what was there. */
export function store(run: Run, cell: Cell, source: Cell, span: Span): void {
  const value = run.followsLoans ? carry(run, cell, source, span) : read(source);
  const before = cell.value;
  // A variable whose type is out of sight takes after what it is given.
  if (isUnknown(cell.type) && isOwning(source.type))
    cell.type = withMemory(source.type, cell.type.memory);
  cell.value = value;
  if (cell.guarded) handOver([cell]);
  if (isOwning(cell.type) && value.kind !== 'constant') {
    (value.owners ??= new Set()).add(cell);
    if (cell.storage !== 'temporary') value.storedAt = span;
    if (cell.type.holding === 'shared' && !value.created) value.handedOver = true;
    const { movedFrom } = source;
    if (movedFrom && movedFrom !== cell && isOwning(movedFrom.type)) disown(movedFrom);
  } else if (
    value.kind !== 'constant' &&
    (cell.storage === 'outside' || cell.storage === 'member')
  ) {
    value.storedAt = span;
  }
  if (value.kind === 'env' && cell.storage !== 'temporary') noteEnvHome(value, cell, before);
  if (value.kind === 'constant' && cell.type.kind === 'env')
    noteNullEnv(run, value, [source, cell]);
  if (before && before !== value) letGo(run, cell, before, span, 'call');
}

/** Empties a cell without ending what it held, as `release()` does. */
export function disown(cell: Cell): Value {
  const value = read(cell);
  asInstance(value)?.owners?.delete(cell);
  cell.value = constant(0);
  return value;
}

/** Destroys a variable, a member or a temporary. */
export function drop(run: Run, cell: Cell, how: Ending['how'], span?: Span): void {
  if (!cell.value && !cell.block && !cell.variable) return;
  const at =
    cell.variable?.span ??
    span ??
    asInstance(cell.value)?.created?.trail.at(-1)?.span ??
    run.frame.definition.span;
  noteDestruction(run, cell.value, at);
  dropBlock(run, cell, cell.variable?.span ?? cell.madeAt ?? at, how);
  noteDropped(run, cell, at);
  if (cell.value) letGo(run, cell, cell.value, at, how);
}

function letGo(run: Run, holder: Cell, value: Value, span: Span, how: Ending['how']): void {
  if (value.kind === 'constant') return;
  if (!value.owners?.delete(holder) || value.owners.size > 0 || value.handedOver) return;
  end(run, value, span, how, holder);
}

export function end(run: Run, value: Value, span: Span, how: Ending['how'], holder?: Cell): void {
  if (value.kind === 'constant' || value.kind === 'address') return;
  const ending: Ending = Object.assign(eventAt(run, span), { how, holder });
  if (value.ended) {
    const other = value.kind === 'env' && releaseEndedEnv(run, value, ending);
    if (other) endResource(run, other, ending);
    return;
  }
  freeHeap(run, value, span, how === 'call' ? undefined : holder);
  if (value.resource) endResource(run, value, ending);
  value.ended = ending;
  within(run, span, () => endParts(run, value, span, how));
}

function endParts(run: Run, instance: Instance, span: Span, how: Ending['how']): void {
  for (const owner of instance.definition ? lineageOf(run.program, instance.definition) : []) {
    const [destructor] = run.program.methods(owner, `~${owner.name}`);
    if (destructor) run.invoke(destructor, { arguments: [], self: instance });
    for (const { name } of owner.fields.toReversed()) {
      const cell = instance.fields?.get(name);
      if (cell) drop(run, cell, 'member');
    }
  }
  // The order inside a container or an unseen class is not known, so the harmless one is taken.
  const urgency = ({ value }: Cell) => Number(!!traitsOf(resourceOf(value)).longLived);
  for (const cell of partsOf(instance).sort((left, right) => urgency(right) - urgency(left))) {
    drop(run, cell, how, span);
  }
}

/** Gives up on what some cells lead to, since code that is out of sight may now keep or end it. */
export function handOver(cells: Cell[]): void {
  for (const instance of reachableFrom(cells)) instance.handedOver = true;
}

/** A thread or a queue drops a lambda once it has run, at a time that is not known. */
export function handOverTasks(cells: Cell[]): void {
  handOver(cells.filter(({ value }) => value?.kind === 'lambda'));
}
