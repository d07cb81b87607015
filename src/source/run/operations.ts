// Carries out a row of the table, for the C API and the C++ API alike.
import type { Resource } from '../../data/source-facts';
import { operatorRegistry } from '../apis/onnxruntime';
import { logLevels } from '../apis/onnxruntime-spelling';
import type { Operand, Operation } from '../apis/rows';
import { locate, type Span } from '../syntax/text';
import { type Cell, read, target } from './cells';
import { createEnv } from './envs';
import { readThrough } from './loans/uses';
import { addNeed, needsOf, noteUse } from './needs';
import { newHandle, newValue } from './new-values';
import { end } from './ownership';
import { eventAt, follow, type Run } from './run';
import { checkSetUp } from './set-up';
import { asInstance, type Instance, type Library, originOf } from './values';

export interface Operands {
  span: Span;
  arguments: Cell[];
  /** A method's object. */
  object?: Cell;
  /** It is a call of the C API, whose last argument receives what it creates. */
  byHand?: boolean;
}

export function fits({ takes, takesAtLeast = 0, levelAt }: Operation, values: Cell[]): boolean {
  if (values.length < takesAtLeast || values.length !== (takes ?? values.length)) return false;
  const isLevel = (cell: Cell) => read(cell).key.startsWith(logLevels.likelyPrefix);
  return levelAt === undefined || values.findIndex(isLevel) === levelAt;
}

/** Gives what the row creates, if anything. */
export function perform(run: Run, row: Operation, operands: Operands): Instance | undefined {
  const { span, arguments: values, object, byHand } = operands;
  checkSetUp(run, row, operands);
  const result = create(run, row, operands);
  const cellAt = ({ at }: Operand) => (typeof at === 'number' ? values[at] : object);
  const instanceAt = (operand: Operand) =>
    operand.at === 'result' ? result : argumentAs(cellAt(operand), operand.is);

  for (const [dependent, needed] of row.needs ?? [])
    addNeed(run, instanceAt(dependent), instanceAt(needed));
  for (const [borrower, owner] of row.borrows ?? []) {
    for (const pointer of candidatesFor(cellAt(owner))) {
      const lender = borrowedAs(pointer, owner.is);
      if (lender) addNeed(run, instanceAt(borrower), lender);
    }
  }
  if (result && row.copies) result.needs = new Set(instanceAt(row.copies)?.needs);
  if (result && row.consumes) {
    const inputs = values.slice(row.consumes.from, byHand ? -1 : undefined);
    for (const input of inputs.map(target).map(asInstance))
      if (input?.resource === row.consumes.is) consume(run, result, input, span);
  }
  if (row.keepsCode) for (const cell of values) addNeed(run, result, originOf(read(cell)));

  if (row.readsPathAt) readThrough(run, values[row.readsPathAt]?.value, span, 'path');

  const released = row.releases && instanceAt(row.releases);
  if (released) end(run, released, span, 'call');
  if (row.unsafeAtExit && run.exiting) {
    run.sightings.push({
      trail: eventAt(run, span).trail,
      fact: { kind: 'late-unregister', location: locate(span), fixes: [] },
    });
  }
  return result;
}

function create(
  run: Run,
  { creates, settings }: Operation,
  { span, arguments: values, byHand = false }: Operands,
): Instance | undefined {
  if (settings) return createEnv(run, span, byHand, settings, values);
  return creates && follow(run, Object.assign(newHandle(creates), { created: eventAt(run, span) }));
}

/** An argument, which its place in a call may show to be of some kind. */
function argumentAs(cell: Cell | undefined, resource: Resource | undefined): Instance | undefined {
  const instance = cell && asInstance(target(cell));
  if (instance?.kind === 'unknown') instance.resource ??= resource;
  return instance;
}

/** An object of the caller's, whose end matters from now on, whatever its type. */
function borrowedAs(argument: Cell, resource: Resource): Instance | undefined {
  const pointer = read(argument);
  const cell = pointer.kind === 'address' ? pointer.cell : undefined;
  // A struct that is initialised with `{0}` is an object, though it looks like a null.
  if (cell?.value?.kind === 'constant') cell.value = undefined;
  const owner = target(argument);
  if (owner.kind === 'constant' || owner.kind === 'address') return undefined;
  owner.resource = resource;
  if (cell) endsWithScope(owner, cell);
  return owner;
}

/** A variable of a class that is out of sight still ends with its scope, and its members with it. */
function endsWithScope(instance: Instance, cell: Cell): void {
  if (cell.type.holding !== 'value' || cell.storage === 'outside') return;
  (instance.owners ??= new Set()).add(cell);
  const { partOf: whole } = cell;
  if (
    whole?.reachedThrough?.storage === 'automatic' &&
    !whole.reachedThrough.variable?.type.reference
  )
    endsWithScope(whole, whole.reachedThrough);
}

/** An index into a table of addresses is taken to go through them all. */
function candidatesFor(argument: Cell | undefined): Cell[] {
  const table = argument?.partOf?.elements ?? [];
  const isAny =
    table.length > 1 && table.every((each) => each !== argument && each.value?.kind === 'address');
  return isAny ? table : argument ? [argument] : [];
}

function consume(run: Run, result: Instance, input: Instance, span: Span): void {
  noteUse(run, input, span);
  input.consumed = true;
  for (const needed of needsOf(input)) {
    needed.consumed = true;
    addNeed(run, result, needed);
  }
}

export function openLibrary(run: Run, span: Span, path: string): Library {
  const created = eventAt(run, span);
  const details = { resource: 'library', created, path } as const;
  return follow(run, Object.assign(newValue('library'), details));
}

/** A library's entry point is called with this argument. */
export function registerOperators(
  run: Run,
  argument: Cell | undefined,
  library: Library,
  span: Span,
): void {
  const { resource, registry } = operatorRegistry;
  const holder = argumentAs(argument, resource);
  addNeed(run, holder, library);
  // What is made from a holder that was created in this run is followed itself.
  if (!holder?.created) library.registered = { registry, at: eventAt(run, span) };
}
