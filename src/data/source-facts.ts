import type { Fix, Location } from './finding';

/** What the runtime hands out, or is handed, and may point into another such thing. */
export type Resource = 'env' | 'session' | 'options' | 'allocator' | 'library' | 'domain' | 'op';

interface Placed {
  location: Location;
  /** Edits that are known to be safe here. */
  fixes: Fix[];
}

/** A resource ends while another still points into it. */
export interface Outlived extends Placed {
  kind: 'outlived';
  resource: Resource;
  /** The variable that holds it, if there is one. */
  name?: string;
  /** By leaving its scope, by a call, with the object that it is a member of, or at exit. */
  ending: 'scope' | 'call' | 'member' | 'exit';
  /** The code does not fix the order, or other code may put it right. */
  uncertain: boolean;
  createdAt?: Location;
  endedAt: Location;
  /** `object` is one of the project's own, such as a class derived from the runtime's. */
  dependent: Resource | 'object';
  dependentAt?: Location;
  /** What then becomes of the dependent. */
  outcome: 'used' | 'escapes' | 'destroyed' | 'handed-out' | 'leaked';
  outcomeAt?: Location;
}

/** What a pointer is to the runtime. An `allocation` is a tensor's tie to its allocator. */
export type Borrowed = 'buffer' | 'name' | 'path' | 'view' | 'data' | 'allocation' | 'api';

/** An owner ends while a pointer that the runtime borrows or lends still points into it. */
export interface Dangling extends Placed {
  kind: 'dangling';
  borrowed: Borrowed;
  /** The variable that is the owner, if there is one. */
  owner?: string;
  /** That variable is a container, and the owner one of its elements. */
  isContainer: boolean;
  ending: 'scope' | 'temporary' | 'argument' | 'member' | 'freed' | 'replaced' | 'grown';
  /** The owner is a copy, and its class may share data between copies. */
  uncertain: boolean;
  borrowedAt: Location;
  endedAt: Location;
  /** What then becomes of the borrower. */
  outcome: 'used' | 'returned' | 'kept' | 'destroyed';
  outcomeAt?: Location;
}

export type EnvSetting = 'log level' | 'logger' | 'thread pools' | 'config entries';

/** An Env is created while another is alive. */
export interface EnvOverlap extends Placed {
  kind: 'env-overlap';
  earlier: Location[];
  /** One of the references is never released. */
  unmatched: boolean;
  /** What this create asks for and the earlier one did not. */
  ignored: EnvSetting[];
  /** It is assigned over a default-constructed Env. */
  replacesDefault: boolean;
}

export interface ExtraRelease extends Placed {
  kind: 'extra-release';
  releasedAt: Location;
}

/** A call needs an Env, or the C++ API's pointer to the C API, and there is none. */
export interface MissingSetUp extends Placed {
  kind: 'missing-set-up';
  fault:
    | 'null-env'
    | 'env-gone'
    | 'unset-release'
    | 'logs-before-env'
    | 'used-before-api'
    | 'ends-before-api';
  /** The variable, the class or the call. */
  name?: string;
  /** The other end of the fault, such as the set-up that comes too late. */
  otherAt?: Location;
  /** A caller from outside the project could have done the set-up. */
  dependsOnCaller?: boolean;
}

/** What a create gives for its logger is gone while the Env lives. */
export interface DeadLoggerData extends Placed {
  kind: 'dead-logger-data';
  name?: string;
  endedAt: Location;
  usedAt?: Location;
  /** It is a later create's reference that keeps the Env alive. */
  isShared: boolean;
}

/** A class declares a member before the member that it depends on. */
export interface MemberOrder extends Placed {
  kind: 'member-order';
  className: string;
  dependent: 'session' | 'allocator';
  dependentName: string;
  /** The member is an object that holds the dependent. */
  isNested: boolean;
  neededName: string;
  /** The other member than the one at `location`. */
  otherAt: Location;
  /** The dependent is in a base class, so `location` is the needed member. */
  inBase: boolean;
}

/** A library is closed after its code went into a registry that outlives it. */
export interface RegisteredUnload extends Placed {
  kind: 'registered-unload';
  /** One that can never unregister; session options of a caller that is out of sight; or another. */
  registry: { runtime: string; keeps: string } | 'options' | 'other';
  atExit: boolean;
  registeredAt: Location;
  closedAt: Location;
}

/** A provider library is unregistered while statics are being destroyed. */
export interface LateUnregister extends Placed {
  kind: 'late-unregister';
}

/** A plugin gives the process a pointer to its own code and never takes it back. */
export interface PluginHook extends Placed {
  kind: 'plugin-hook';
  hook: 'thread' | 'thread-key' | 'signal-handler' | 'exit-callback';
}

/** A thread-local variable whose destruction needs something that the thread does not own. */
export interface ThreadState extends Placed {
  kind: 'thread-state';
  name: string;
  needs: 'runtime' | 'device' | 'owner';
  inPlugin: boolean;
  destructorAt?: Location;
}

export interface FaultyEntry extends Placed {
  kind: 'faulty-entry';
  name: string;
  fault: 'mangled' | 'static' | 'signature';
}

/** A block defines a namespace of operators that another has defined. */
export interface SecondNamespace extends Placed {
  kind: 'second-namespace';
  name: string;
  /** The macro that adds to a namespace. */
  fragment: string;
  firstAt: Location;
}

export type SourceFact =
  | SecondNamespace
  | Outlived
  | Dangling
  | EnvOverlap
  | ExtraRelease
  | MissingSetUp
  | DeadLoggerData
  | MemberOrder
  | RegisteredUnload
  | LateUnregister
  | PluginHook
  | ThreadState
  | FaultyEntry;
