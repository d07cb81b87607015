// Makes resources and ties them together, for the C API and the C++ API alike.
import type { Resource } from '../../data/source-facts';
import { type Span } from '../syntax/text';
import { addNeed, needsOf, noteUse } from './needs';
import { eventAt, type Run } from './run';
import { type Cell, constant, newThing, read, target, type Value } from './values';

export function create(run: Run, kind: Resource, span: Span, details: Partial<Value> = {}): Value {
  const thing = newThing(kind, { created: eventAt(run, span), ...details });
  run.resources.add(thing);
  run.changes++;
  return thing;
}

/** An argument, which its place in a call shows to be of some kind. */
export function asResource(cell: Cell | undefined, kind: Resource): Value {
  const thing = cell ? target(cell) : constant(0);
  if (thing.kind === 'unknown') thing.kind = kind;
  return thing;
}

export function createSession(run: Run, span: Span, [env, ...rest]: Cell[]): Value {
  const session = create(run, 'session', span);
  addNeed(run, session, asResource(env, 'env'));
  for (const options of rest.map(target).filter(({ kind }) => kind === 'options')) {
    noteUse(run, options, span);
    options.consumed = true;
    for (const needed of needsOf(options)) {
      needed.consumed = true;
      addNeed(run, session, needed);
    }
  }
  return session;
}

export function addOperator(run: Run, domain: Cell | undefined, operator: Cell | undefined): void {
  if (!operator) return;
  const cell = read(operator).cell;
  // `OrtCustomOp op = {0};` is an object, though it looks like a null.
  if (cell?.value?.kind === 'constant') cell.value = undefined;
  const thing = target(operator);
  if (thing.kind === 'constant' || thing.kind === 'address') return;
  thing.kind = 'op';
  // A variable of a class that is out of sight still ends with its scope.
  if (cell?.type.holding === 'value' && cell.storage !== 'outside')
    (thing.owners ??= new Set()).add(cell);
  addNeed(run, asResource(domain, 'domain'), thing);
}

export function registerWithOptions(
  run: Run,
  cell: Cell | undefined,
  library: Value,
  span: Span,
): void {
  const options = asResource(cell, 'options');
  addNeed(run, options, library);
  // The sessions of options that were made in this run are followed themselves.
  if (!options.created) library.registered = { registry: 'options', at: eventAt(run, span) };
}
