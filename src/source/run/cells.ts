// The places that hold values: variables, members, elements and temporaries.
import { scalarType, type Type } from '../lookup/types';
import type { Variable } from '../syntax/syntax';
import type { Span } from '../syntax/text';
import type { Block } from './loans/blocks';
import { newHandle, newUnknown, newValue } from './new-values';
import { asInstance, type Instance, roleOf, type Value } from './values';

export interface Cell {
  type: Type;
  storage: 'automatic' | 'temporary' | 'static' | 'member' | 'outside';
  /** Absent until written or first read. */
  value?: Value;
  variable?: Variable;
  /** A lambda that releases something refers to it, as a scope guard's does. */
  guarded?: boolean;
  /** For the result of `std::move`: the cell to empty when the value is taken. */
  movedFrom?: Cell;
  /** The memory that it owns, once something points into that. */
  block?: Block;
  /** For a member or an element: what holds it, and the index that it was last reached by. */
  partOf?: Instance;
  slot?: string;
  /** For a reference: the temporary that it is bound to. */
  refersTo?: Cell;
  /** For a temporary: its expression. */
  madeAt?: Span;
  /** For the result of unseen code, of no known type: what it is taken for. */
  origin?: 'new' | 'expression' | 'foreign';
}

/** It has every field from the start, so that all cells have one shape in V8. */
export function newCell(type: Type, storage: Cell['storage'], variable?: Variable): Cell {
  return {
    type,
    storage,
    value: undefined,
    variable,
    guarded: undefined,
    movedFrom: undefined,
    block: undefined,
    partOf: undefined,
    slot: undefined,
    refersTo: undefined,
    madeAt: undefined,
    origin: undefined,
  };
}

/** The result of an expression that owns nothing. */
export function unowned(value: Value = newUnknown(), type: Type = scalarType): Cell {
  const cell = newCell(type, 'temporary');
  cell.value = value;
  return cell;
}

/** A cell's value. One that was never written holds something from before the run. */
export function read(cell: Cell): Value {
  return (cell.value ??= valueFromBefore(cell.type));
}

function valueFromBefore({ kind, holding, definition }: Type): Instance {
  if (holding === 'raw' || kind === 'scalar') return newUnknown();
  const isPlain = kind === 'unknown' || kind === 'object' || kind === 'container';
  const value: Instance = isPlain ? newValue(kind) : newHandle(kind);
  value.definition = definition;
  return value;
}

/** What an argument stands for, whether it is passed by reference or by address. */
export function target(cell: Cell): Value {
  const value = read(cell);
  return value.kind === 'address' ? read(value.cell) : value;
}

export function partsOf(instance: Instance): Cell[] {
  const { fields, elements = [] } = instance;
  const pointed = instance.kind === 'address' ? [instance.cell] : [];
  return [...(fields?.values() ?? []), ...elements, ...pointed];
}

/** The instances that can be reached from some cells, through those that live. */
export function reachableFrom(cells: Cell[]): Set<Instance> {
  const found = new Set<Instance>();
  const visit = ({ value }: Cell) => value && value.kind !== 'constant' && found.add(value);
  cells.forEach(visit);
  for (const instance of found) {
    if (instance.ended) continue;
    instance.fields?.forEach(visit);
    instance.elements?.forEach(visit);
    if (instance.kind === 'address') visit(instance.cell);
    instance.needs?.forEach((needed) => found.add(needed));
  }
  return found;
}

/** Whether a cell leads to something whose lifetime is being followed. */
export function isTracked(cell: Cell | undefined): boolean {
  const value = asInstance(cell?.value);
  if (!cell || !value) return false;
  if (isFollowed(value)) return true;
  const hasParts = value.kind === 'address' || !!(value.fields ?? value.elements);
  return hasParts && [...reachableFrom([cell])].some(isFollowed);
}

function isFollowed(instance: Instance): boolean {
  const { needs, created, resource } = instance;
  return roleOf(instance) === 'symbol' || !!needs || (!!created && !!resource);
}
