// What a run knows of the runtime's set-up.
import type { Variable } from '../../syntax/syntax';
import type { Span } from '../../syntax/text';
import type { Cell } from '../cells';
import type { Event } from '../events';
import type { Value } from '../values';

/** A call that needs something which this run has not yet seen being set up. */
export interface EarlyCall {
  name: string;
  at: Event;
}

export interface SetUp {
  /** Calls that log, made while no Env was known to live. */
  beforeEnv: EarlyCall[];
  /** Uses of the C++ API. Absent once its pointer has been set. */
  beforeApi?: EarlyCall[];
  /** When each key of an options object was set. */
  keys: Map<string, Event>;
  /** The variables through which a null Env has passed. */
  nulls: Map<Value, Set<Variable>>;
  /** What Env pointers hold that were declared with no value. */
  unset: Map<Value, Variable>;
  /** The variables that loggers point at, and when they went. */
  loggerCells: Map<Cell, Event | undefined>;
  /** Where the function at which the run started has returned. */
  returnedAt?: Span;
}

export function newSetUp(): SetUp {
  return {
    beforeEnv: [],
    beforeApi: [],
    keys: new Map(),
    nulls: new Map(),
    unset: new Map(),
    loggerCells: new Map(),
  };
}
