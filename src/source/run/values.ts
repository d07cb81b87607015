// The memory of one imagined run: things, and the cells that hold them.
import type { EnvSetting, Outlived, RegisteredUnload, Resource } from '../../data/source-facts';
import { scalarType, type Type } from '../lookup/types';
import type { ClassDefinition, FunctionDefinition, Statement, Variable } from '../syntax/syntax';
import type { Span } from '../syntax/text';
import type { Frame } from './run';

/** A call, or a variable that leaves its scope. */
export interface Site {
  span: Span;
  /** The statement that it is part of, and the block around that. */
  statement?: Statement;
  block?: Statement;
}

export interface Event {
  /** The calls that lead to it, outermost first, and then its own site. */
  trail: Site[];
  /** The guesses under which it happens. */
  guesses: string[];
  /** Which step of a scenario it is in. */
  step: number;
}

export interface Ending extends Event {
  how: Outlived['ending'];
  holder?: Cell;
}

export interface Value {
  kind:
    Resource | 'object' | 'container' | 'constant' | 'address' | 'function' | 'symbol' | 'unknown';
  /** Two things with one key are equal, as far as a condition can tell. */
  key: string;
  /** A constant's value, a function's or symbol's name, a library's path. */
  value?: number | string;
  /** An enumerator or a macro: its value is not known, but differs from any other's. */
  symbolic?: boolean;
  /** It tells whether a call to the runtime succeeded. */
  isStatus?: boolean;
  /** A condition that is the opposite of the one under `key`. */
  negated?: boolean;
  /** A condition that compares the thing of one key with the constant of another. */
  compares?: [subject: string, constant: string];
  /** What an address points at. */
  cell?: Cell;
  definition?: ClassDefinition;
  closure?: { definition: FunctionDefinition; frame: Frame };
  /** The library that a symbol is in. */
  library?: Value;

  fields?: Map<string, Cell>;
  elements?: Cell[];
  owners?: Set<Cell>;
  /** What it points into, which must therefore outlive it. */
  needs?: Set<Value>;

  /** Absent for what was there before the run began. */
  created?: Event;
  ended?: Ending;
  /** Code that is out of sight may keep it or end it. */
  handedOver?: boolean;
  /** Code that is out of sight, and not the runtime's, has been given it. */
  lent?: boolean;
  /** Options or a domain from which a session has been made. */
  consumed?: boolean;
  /** The assignment that last gave it an owner. */
  storedAt?: Span;
  env?: EnvDetails;
  /** The old registration call that opened a library. */
  registerCall?: { name: Span; path: Span; handle: Span };
  /** When a library's code went into a registry. */
  registered?: { registry: RegisteredUnload['registry']; at: Event };
}

export interface EnvDetails {
  /** Made through the C API, so released by hand. */
  byHand: boolean;
  asks: Partial<Record<EnvSetting, string>>;
  /** The cell that it was first put into. */
  home?: Cell;
}

export interface Cell {
  type: Type;
  storage: 'automatic' | 'temporary' | 'static' | 'member' | 'outside';
  /** Absent until written or first read. */
  value?: Value;
  variable?: Variable;
  /** A lambda that releases things refers to it, as a scope guard's does. */
  guarded?: boolean;
  /** For the result of `std::move`: the cell to empty when the value is taken. */
  movedFrom?: Cell;
}

const resourceKinds = new Set([
  'env',
  'session',
  'options',
  'allocator',
  'library',
  'domain',
  'op',
]);

let lastKey = 0;

export function newThing(kind: Value['kind'], details: Partial<Value> = {}): Value {
  return { kind, key: `#${++lastKey}`, ...details };
}

export function constant(value: number | string): Value {
  return { kind: 'constant', key: JSON.stringify(value), value };
}

/** The result of an expression that owns nothing. */
export function unowned(value: Value = newThing('unknown'), type: Type = scalarType): Cell {
  return { type, storage: 'temporary', value };
}

/** A cell's value. One that was never written holds something from before the run. */
export function read(cell: Cell): Value {
  const { kind, holding, definition } = cell.type;
  if (holding === 'raw' || kind === 'scalar') cell.value ??= newThing('unknown');
  return (cell.value ??= newThing(kind === 'scalar' ? 'unknown' : kind, { definition }));
}

/** What an argument stands for, whether it is passed by reference or by address. */
export function target(cell: Cell): Value {
  const value = read(cell);
  return value.cell ? read(value.cell) : value;
}

export function isResource({ kind }: Value | Type): boolean {
  return resourceKinds.has(kind);
}

export function partsOf({ fields, elements = [], cell }: Value): Cell[] {
  return [...(fields?.values() ?? []), ...elements, ...(cell ? [cell] : [])];
}

/** The living things that can be reached from some cells. */
export function reachableFrom(cells: Cell[]): Set<Value> {
  const found = new Set<Value>();
  const visit = ({ value }: Cell) => value && found.add(value);
  cells.forEach(visit);
  for (const thing of found) {
    if (thing.ended) continue;
    thing.fields?.forEach(visit);
    thing.elements?.forEach(visit);
    if (thing.cell) visit(thing.cell);
    thing.needs?.forEach((needed) => found.add(needed));
  }
  return found;
}

/** Whether a cell leads to something whose lifetime is being followed. */
export function isTracked(cell: Cell | undefined): boolean {
  const value = cell?.value;
  if (!value) return false;
  if (isFollowed(value)) return true;
  const hasParts = !!(value.fields ?? value.elements ?? value.cell);
  return hasParts && [...reachableFrom([cell])].some(isFollowed);
}

function isFollowed(thing: Value): boolean {
  return thing.kind === 'symbol' || !!thing.needs || (!!thing.created && isResource(thing));
}
