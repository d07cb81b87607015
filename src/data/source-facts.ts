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

export type SourceFact =
  | Outlived
  | EnvOverlap
  | ExtraRelease
  | MemberOrder
  | RegisteredUnload
  | LateUnregister
  | PluginHook
  | ThreadState
  | FaultyEntry;
