// The values of one imagined run.
import type { EnvSetting, RegisteredUnload, Resource } from '../../data/source-facts';
import type { ClassDefinition, FunctionDefinition } from '../syntax/syntax';
import type { Span } from '../syntax/text';
import type { Cell } from './cells';
import type { Ending, Event } from './events';
import type { Borrower } from './loans/blocks';
import type { Frame } from './run';
import type { LoggerData } from './set-up/logger-data';

export type Value = Constant | Instance;

/** A value with an identity, which can be pointed at, owned and ended. */
export type Instance =
  Unknown | Address | Lambda | LibrarySymbol | Aggregate | Handle | Env | Library;

/** What a condition can tell of a value. Every value has at least the key. */
export interface Comparable {
  /** Two values with one key are equal. */
  key: string;
  /** An enumerator or a macro: its value is not known, but differs from any other's. */
  symbolic?: boolean;
  /** It tells whether a call to the runtime succeeded. */
  isStatus?: boolean;
  /** It is the opposite of the condition under `key`. */
  negated?: boolean;
  /** It compares the value of one key with the constant of another. */
  compares?: [subject: string, constant: string];
}

export interface Constant extends Pick<Comparable, 'key' | 'isStatus'>, Borrower {
  readonly kind: 'constant';
  literal: number | string;
}

/** What an instance holds. Code may cast any pointer, and then take a member or an element. */
interface Parts {
  definition?: ClassDefinition;
  fields?: Map<string, Cell>;
  elements?: Cell[];
  /** The cell through which one of its parts was last reached. */
  reachedThrough?: Cell;
  /** For a vector: the length that it was last given, and whether it has room to grow in place. */
  length?: Value;
  hasRoom?: boolean;
}

/** What has happened to an instance so far. */
interface Lifetime {
  /** What the runtime takes it for. This may show only when it is given to a call. */
  resource?: Resource;
  /** Absent for what was there before the run began. */
  created?: Event;
  ended?: Ending;
  owners?: Set<Cell>;
  /** The assignment that last gave it an owner. */
  storedAt?: Span;
  /** What it points into, which must therefore outlive it. */
  needs?: Set<Instance>;
  /** What still needed it when it ended. */
  outlivedBy?: Instance[];
  /** Another resource has been made from it, and has taken its needs over. */
  consumed?: boolean;
  /** Code that is out of sight may keep it or end it. */
  handedOver?: boolean;
  /** Code that is out of sight, and not the runtime's, has been given it. */
  lent?: boolean;
}

interface InstanceOf<Kind> extends Parts, Lifetime, Borrower {
  readonly kind: Kind;
  key: string;
}

export interface Unknown extends InstanceOf<'unknown'>, Comparable {
  /** The library whose function returned it. */
  library?: Library;
}

export interface Address extends InstanceOf<'address'> {
  cell: Cell;
  /** All the elements, where it is the address of the first. */
  array?: Cell[];
}

/** Its captures are its fields. */
export interface Lambda extends InstanceOf<'lambda'> {
  code: FunctionDefinition;
  frame: Frame;
}

/** What was looked up by name in a library. */
export interface LibrarySymbol extends InstanceOf<'symbol'> {
  library: Library;
  name: string;
}

export type Aggregate = InstanceOf<'object' | 'container'>;

/** One of the runtime's resources, of which only the lifetime is followed. */
export interface Handle extends InstanceOf<'handle'> {
  resource: Resource;
}

/** A reference to the process's one Env, made during the run. */
export interface Env extends InstanceOf<'env'> {
  created: Event;
  /** Made through the C API, so released by hand. */
  byHand: boolean;
  asks: Partial<Record<EnvSetting, string>>;
  /** Those that were alive when it was made. */
  earlier: Env[];
  /** The cell that it is kept in, and the Env that it was put in place of. */
  home?: Cell;
  replaced?: Env;
  loggerData?: LoggerData;
}

/** A library that was opened during the run. */
export interface Library extends InstanceOf<'library'> {
  /** The key of its path. */
  path: string;
  /** The runtime's call that opened it, with the name of a call that would also close it. */
  openCall?: { name: Span; path: Span; handle: Span; replacement: string };
  /** When its code went into a registry. */
  registered?: { registry: RegisteredUnload['registry']; at: Event };
}

export function asInstance(value: Value | undefined): Instance | undefined {
  return value?.kind === 'constant' ? undefined : value;
}

export function literalOf(value: Value): Constant['literal'] | undefined {
  return value.kind === 'constant' ? value.literal : undefined;
}

export function resourceOf(value: Value | undefined): Resource | undefined {
  return asInstance(value)?.resource;
}

/** The resource that a value is taken for, or else its own kind. */
export function roleOf(value: Value): Resource | Value['kind'] {
  return resourceOf(value) ?? value.kind;
}

/** The library that a value came out of. */
export function originOf(value: Value): Library | undefined {
  return value.kind === 'symbol' || value.kind === 'unknown' ? value.library : undefined;
}
