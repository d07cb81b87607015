// Makes values. They all have one set of fields in one order, and so one shape in V8.
import type { Resource } from '../../data/source-facts';
import type { ClassDefinition } from '../syntax/syntax';
import type { Cell } from './cells';
import type { Borrower } from './loans/blocks';
import type { Address, Aggregate, Constant, Handle, Unknown, Value } from './values';

let lastKey = 0;

export function newKey(): string {
  return `#${++lastKey}`;
}

/** The fields that only a lambda, an Env or a library has are added to these. */
export function newValue<Kind extends Value['kind']>(
  kind: Kind,
  key = newKey(),
): { readonly kind: Kind; key: string } {
  const value = {
    kind,
    key,
    literal: undefined,
    symbolic: undefined,
    isStatus: undefined,
    negated: undefined,
    compares: undefined,
    cell: undefined,
    array: undefined,
    library: undefined,
    definition: undefined,
    fields: undefined,
    elements: undefined,
    reachedThrough: undefined,
    length: undefined,
    hasRoom: undefined,
    resource: undefined,
    created: undefined,
    ended: undefined,
    owners: undefined,
    storedAt: undefined,
    needs: undefined,
    handedOver: undefined,
    lent: undefined,
    loans: undefined,
    borrows: undefined,
    mayBeCopy: undefined,
    isName: undefined,
    heap: undefined,
  };
  return value;
}

/** A copy of a value, with some changes. */
export function valueWith(value: Value, changes: Partial<Borrower>): Value {
  return Object.assign(newValue(value.kind, value.key), value, changes);
}

export function constant(literal: number | string): Constant {
  const key = typeof literal === 'number' ? String(literal) : JSON.stringify(literal);
  const value = newValue('constant', key) as Constant;
  value.literal = literal;
  return value;
}

/** The status of a call that succeeded. */
export function success(): Constant {
  return Object.assign(constant(0), { isStatus: true });
}

export function newUnknown(details?: Partial<Unknown>): Unknown {
  const value = newValue('unknown', details?.key);
  return details ? Object.assign(value, details) : value;
}

/** What is worked out from other values. Their keys are part of its key. */
export function derived(key: string, isStatus: boolean | undefined): Unknown {
  const value: Unknown = newValue('unknown', key);
  value.isStatus = isStatus;
  return value;
}

export function newObject(definition: ClassDefinition | undefined): Aggregate {
  const value: Aggregate = newValue('object');
  value.definition = definition;
  return value;
}

export function addressOf(cell: Cell): Address {
  return Object.assign(newValue('address'), { cell });
}

export function newHandle(resource: Resource): Handle {
  return Object.assign(newValue('handle'), { resource });
}
