// Finds the cell behind a pointer, a member or an element.
import { lineageOf, memberOf, type Type, unknownType } from '../lookup/types';
import type { Run } from './run';
import { type Cell, unowned, read, type Value } from './values';

/** A pointer to a thing and the thing are one cell, unless an address was taken or given. */
export function pointee(cell: Cell): Cell {
  const value = read(cell);
  if (value.cell) return value.cell;
  const isSmart = cell.type.holding === 'unique' || cell.type.holding === 'shared';
  if (isSmart || value.kind !== 'unknown') return cell;
  return fieldOf(value, '*', () => ({
    type: cell.type.element ?? unknownType,
    storage: 'outside',
  }));
}

/** The member that the thing's class declares by this name. */
export function declaredMember(run: Run, thing: Value, name: string): Cell | undefined {
  const known = thing.fields?.get(name);
  if (known || !thing.definition) return known;
  for (const owner of lineageOf(run.program, thing.definition)) {
    const namesakes = owner.fields.filter((field) => field.name === name);
    const field = namesakes.find(({ guard }) => run.path.holds(guard)) ?? namesakes[0];
    if (!field) continue;
    const { type } = memberOf(run.program, owner, field);
    return fieldOf(thing, name, () => ({ type, storage: 'member', variable: field }));
  }
  return undefined;
}

export function member(run: Run, object: Cell, name: string): Cell {
  const thing = read(object);
  if (thing.kind === 'constant') return unowned();
  thing.definition ??= object.type.definition;
  const declared = declaredMember(run, thing, name);
  if (declared) return declared;
  // An entry of a map is modelled as its value.
  if (name === 'second' && !thing.definition) return thing.elements?.at(-1) ?? object;
  if (name === 'first' && thing.elements?.[0]) return thing.elements[0];
  return fieldOf(thing, name, () => ({ type: unknownType, storage: 'member' }));
}

export function elementType(container: Cell): Type {
  return container.type.element ?? unknownType;
}

export function addElement(container: Cell): Cell {
  const element: Cell = { type: elementType(container), storage: 'member' };
  const thing = read(container);
  if (thing.kind !== 'constant') (thing.elements ??= []).push(element);
  return element;
}

/** Keys and indexes are not followed, so only a sole element can be told. */
export function someElement(container: Cell): Cell {
  const { elements = [] } = read(container);
  if (elements.length < 2) return elements[0] ?? addElement(container);
  for (const { value } of elements) if (value) value.handedOver = true;
  return { type: elementType(container), storage: 'member' };
}

function fieldOf(thing: Value, name: string, make: () => Cell): Cell {
  const cell = thing.fields?.get(name) ?? make();
  (thing.fields ??= new Map()).set(name, cell);
  return cell;
}
