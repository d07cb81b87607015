// Finds the cell behind a pointer, a member or an element.
import { byName, cached } from '../cached';
import { lineageOf, memberOf, type Type, unknownType } from '../lookup/types';
import type { ClassDefinition, Field } from '../syntax/syntax';
import { type Cell, newCell, read, unowned } from './cells';
import type { Run } from './run';
import { asInstance, type Instance } from './values';

/** A pointer to a value and the value are one cell, unless an address was taken or given. */
export function pointee(cell: Cell): Cell {
  const value = read(cell);
  if (value.kind === 'address') return value.cell;
  const isSmart = cell.type.holding === 'unique' || cell.type.holding === 'shared';
  if (isSmart || value.kind !== 'unknown' || value.resource) return cell;
  return fieldOf(value, '*', elementType(cell), 'outside');
}

const fieldsByName = new WeakMap<ClassDefinition, Map<string, Field[]>>();

/** The member that the instance's class declares by this name. */
export function declaredMember(run: Run, instance: Instance, name: string): Cell | undefined {
  const known = instance.fields?.get(name);
  if (known || !instance.definition) return known;
  for (const owner of lineageOf(run.program, instance.definition)) {
    const namesakes = cached(fieldsByName, owner, () => byName(owner.fields)).get(name) ?? [];
    const field = namesakes.find(({ guard }) => run.path.holds(guard)) ?? namesakes[0];
    if (!field) continue;
    const { type } = memberOf(run.program, owner, field);
    return fieldOf(instance, name, type, 'member', field);
  }
  return undefined;
}

export function member(run: Run, object: Cell, name: string): Cell {
  const instance = read(object);
  if (instance.kind === 'constant') return unowned();
  instance.reachedThrough = object;
  instance.definition ??= object.type.definition;
  const declared = declaredMember(run, instance, name);
  if (declared) return declared;
  if (
    name === 'second' &&
    run.followsLoans &&
    object.type.memory?.isTuple &&
    !instance.elements?.length
  )
    return fieldOf(instance, name, elementType(object), 'member');
  // An entry of a map is modelled as its value.
  if (name === 'second' && !instance.definition) return instance.elements?.at(-1) ?? object;
  if (name === 'first' && instance.elements?.[0]) return instance.elements[0];
  return fieldOf(instance, name, unknownType, 'member');
}

export function elementType(container: Cell): Type {
  return container.type.element ?? unknownType;
}

export function elementsOf(container: Cell): Cell[] {
  return reachThrough(container)?.elements ?? [];
}

/** Gives up on some elements, though not on what they lead to. */
export function loseTrackOf(elements: Cell[]): void {
  for (const { value } of elements) if (value && value.kind !== 'constant') value.handedOver = true;
}

export function addElement(container: Cell): Cell {
  const element = looseElement(container);
  if (element.partOf) (element.partOf.elements ??= []).push(element);
  return element;
}

/** One of a container's elements, which is not told from the others. */
export function looseElement(container: Cell): Cell {
  const element = newCell(elementType(container), 'member');
  element.partOf = reachThrough(container);
  return element;
}

/** The object or container in a cell, whose parts are about to be reached through that cell. */
export function reachThrough(cell: Cell): Instance | undefined {
  const instance = asInstance(read(cell));
  if (instance) instance.reachedThrough = cell;
  return instance;
}

/** Keys and indexes are not followed, so only a sole element can be told. */
export function someElement(container: Cell): Cell {
  const elements = elementsOf(container);
  if (elements.length < 2) return elements[0] ?? addElement(container);
  loseTrackOf(elements);
  return looseElement(container);
}

function fieldOf(
  instance: Instance,
  name: string,
  type: Type,
  storage: Cell['storage'],
  field?: Field,
): Cell {
  const known = instance.fields?.get(name);
  if (known) return known;
  const cell = newCell(type, storage, field);
  if (name !== '*') cell.partOf = instance;
  (instance.fields ??= new Map()).set(name, cell);
  return cell;
}
