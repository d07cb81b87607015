// Initialisation: how the arguments of a declaration or a constructor become a value.
import { hasAny, isResource, runtimeClasses } from '../apis/queries';
import { isOwning, membersOf, newType, type Type, unknownType } from '../lookup/types';
import type { ClassDefinition, Expression, FunctionDefinition } from '../syntax/syntax';
import type { Span } from '../syntax/text';
import { constructResource } from './calls/runtime';
import { type Cell, isTracked, newCell, read, unowned } from './cells';
import { forgive, loseBlock, pointsAtData } from './loans/blocks';
import { bearsOnLoans } from './loans/following';
import { noteConstruction } from './loans/owners';
import { addElement, declaredMember } from './members';
import { constant, newObject, newUnknown, newValue } from './new-values';
import { chooseOverload } from './overloads';
import { handOver, handOverTasks, store } from './ownership';
import { eventAt, frameWith, newScope, type Run } from './run';
import { noteDeclared } from './set-up';
import {
  type Aggregate,
  asInstance,
  type Instance,
  literalOf,
  resourceOf,
  roleOf,
  type Value,
} from './values';

/** Members are built by recursion, which a class that holds its own kind would never leave. */
const deepestMember = 16;

/** A cell that ends with the current statement. */
export function temporary(run: Run, type: Type): Cell {
  const cell = newCell(type, 'temporary');
  run.frame.temporaries.push(cell);
  return cell;
}

export function initialiseFrom(
  run: Run,
  cell: Cell,
  initial: Expression | undefined,
  span: Span,
): void {
  const items = initial?.kind === 'list' ? initial.items : initial ? [initial] : [];
  const labels = initial?.kind === 'list' ? initial.labels : [];
  noteDeclared(run, cell, items.length, span);
  if (initial && items.length === 0 && !isOwning(cell.type)) cell.value = constant(0);
  else initialise(run, cell, items.map(run.evaluate), span, labels);
}

export function initialise(
  run: Run,
  cell: Cell,
  values: Cell[],
  span: Span,
  labels: (string | undefined)[] = [],
): void {
  const { type } = cell;
  const [first] = values;
  if (type.holding !== 'value' || type.kind === 'scalar') {
    if (isOwning(type)) takeDeleter(values);
    if (first ?? isOwning(type)) store(run, cell, first ?? unowned(constant(0)), span);
  } else if (first && values.length === 1 && isSameKind(type, first)) {
    store(run, cell, first, span);
  } else if (first ?? type.kind !== 'unknown') {
    const made = construct(run, type, values, span, labels);
    const whole = unowned(
      made,
      type.kind === 'unknown' ? newType('object', type.holding, type) : type,
    );
    if (run.followsLoans) noteConstruction(run, whole, values, span);
    store(run, cell, whole, span);
  }
}

/** A smart pointer keeps what its deleter has captured, and an empty deleter ends nothing. */
export function takeDeleter([pointer, deleter]: Cell[]): void {
  if (!pointer || !deleter) return;
  const lambda = read(deleter);
  if (lambda.kind !== 'lambda') return;
  handOver(lambda.code.words.size === 0 ? [pointer, deleter] : [deleter]);
}

function isSameKind(type: Type, source: Cell): boolean {
  const value = read(source);
  if (type.kind === 'unknown') return true;
  if (type.definition) {
    return (
      source.type.holding === 'value' &&
      (asInstance(value)?.definition ?? source.type.definition) === type.definition
    );
  }
  // A handle from the C API is adopted, and a null makes nothing.
  return (
    roleOf(value) === type.kind ||
    source.type.kind === type.kind ||
    (isResource(type.kind) && literalOf(value) === 0)
  );
}

export function construct(
  run: Run,
  type: Type,
  values: Cell[],
  span: Span,
  labels: (string | undefined)[] = [],
): Value {
  const [first] = values;
  if (first && values.length === 1 && type.kind !== 'unknown' && isSameKind(type, first)) {
    if (first.storage === 'temporary') loseBlock(first);
    return read(first);
  }
  switch (type.kind) {
    case 'scalar':
      return first ? read(first) : newUnknown();
    case 'object':
    case 'container':
    case 'unknown':
      return type.definition
        ? constructObject(run, type.definition, values, span, labels)
        : constructOpaque(run, type, values, span);
    default:
      return constructResource(run, type.kind, values, span);
  }
}

/** A container, or an object of a class that is out of sight: it keeps what it is given. */
function constructOpaque(run: Run, type: Type, values: Cell[], span: Span): Value {
  handOverTasks(values);
  const isContainer = type.kind === 'container';
  const made: Aggregate = newValue(isContainer ? 'container' : 'object');
  made.created = eventAt(run, span);
  const whole = unowned(made, type);
  for (const value of values) {
    const isGiven =
      !!value.movedFrom || value.storage === 'temporary' || value.type.holding === 'shared';
    if (isOwning(value.type) ? isGiven : isContainer && read(value).kind !== 'constant') {
      const element = addElement(whole);
      element.type = isOwning(value.type) ? unknownType : element.type;
      // A string may be made from a pointer, but a part that is given numbers keeps the pointer.
      if (type.memory?.isTuple && value.type.holding === 'raw' && pointsAtData(read(value)))
        element.type = value.type;
      store(run, element, value, span);
    } else if (!isOwning(value.type) && resourceOf(read(value))) {
      handOver([value]);
    }
  }
  return read(whole);
}

function constructObject(
  run: Run,
  definition: ClassDefinition,
  values: Cell[],
  span: Span,
  labels: (string | undefined)[],
): Value {
  const self = newObject(definition);
  self.created = eventAt(run, span);
  const constructors = run.program.methods(definition, definition.name);
  if (constructors.length > 0 && !isWorthBuilding(run, definition, constructors, values))
    return self;
  const chosen = chooseOverload(run, constructors, values);
  if (chosen) {
    run.invoke(chosen, { span, arguments: values, self });
  } else if (constructors.length > 0 && values.length > 0) {
    handOver(values);
  } else {
    const names = membersOf(run.program, definition).map(({ field }) => field.name);
    const given = new Map(values.map((value, index) => [labels[index] ?? names[index], value]));
    if (values.length > names.length) handOver(values);
    // What unseen code gives may be the whole object, and not its first member.
    forgive(values, ({ mayBeCopy }) => !!mayBeCopy);
    buildMembers(run, self, names, (cell, name) => {
      const value = given.get(name);
      if (value) initialise(run, cell, [value], span);
      return !!value;
    });
  }
  return self;
}

/** The members of an object that is not built are unknown, as are those of a parameter. */
function isWorthBuilding(
  run: Run,
  definition: ClassDefinition,
  constructors: FunctionDefinition[],
  values: Cell[],
): boolean {
  if (run.followsLoans)
    return values.length > 0 && constructors.some((each) => bearsOnLoans(run, each, values));
  const { program } = run;
  return (
    program.isWrapper(definition.name, definition.unit) ||
    values.some(isTracked) ||
    constructors.some(({ words }) => hasAny(words, runtimeClasses)) ||
    membersOf(program, definition).some(({ type }) => isResource(type.kind))
  );
}

/** Builds the named members, each by `fill` or else as its declaration says. */
export function buildMembers(
  run: Run,
  self: Instance,
  names: string[],
  fill: (cell: Cell, name: string) => boolean,
): void {
  if (run.trail.length > deepestMember || --run.fuel < 0) return;
  for (const name of new Set(names)) {
    const cell = declaredMember(run, self, name);
    if (!cell?.variable || fill(cell, name)) continue;
    const { initial, span } = cell.variable;
    const outer = run.frame;
    run.frame = frameWith(outer, { self, scope: newScope() });
    run.trail.push({ span, definition: outer.definition });
    initialiseFrom(run, cell, initial, span);
    run.trail.pop();
    run.frame = outer;
  }
}
