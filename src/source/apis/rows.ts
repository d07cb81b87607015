// The forms of the rows in which a runtime's API is described.
import type { EnvSetting, MemberOrder, Resource } from '../../data/source-facts';

/** How one kind of resource is spelt, and how it behaves. */
export interface ResourceRow {
  /** Its class in the C++ API. */
  className?: string;
  /** Its struct in the C API. */
  handleName?: string;
  /** Words that show that a function makes one. */
  madeBy?: RegExp;
  /** Its methods give the object back, but for these. */
  chainsExcept?: RegExp;

  /** Code that names it, or a call that makes or releases it, is parsed and followed. */
  searchedFor?: true;
  /** A function that names its class is worth a run. */
  startsRun?: true;

  /** All are references to one object, so any that lives serves those that need one. */
  processWide?: true;
  /** Programs keep and share it, so it is followed into statics, lambdas and unseen code. */
  longLived?: true;
  /** Any call that is given it reaches what it needs. */
  usedByAnyCall?: true;
  /** Destroying it does not touch what it needs. */
  endsHarmlessly?: true;
  /** Whatever needs it also needs what it needs. */
  passesNeedsOn?: true;
  /** It is the caller's own object, which the runtime only points at. */
  borrowed?: true;
  /** Making its variable static mends an early end. */
  mendedByStatic?: true;
}

/** Something that a call is given, or makes. */
export interface Operand {
  /** An argument's index, a method's object, or what the row creates. */
  at: number | 'object' | 'result';
  /** What its place shows it to be, where its type is out of sight. */
  is?: Resource;
}

/** What a function, a constructor or a method does to lifetimes. */
export interface Operation {
  /** The row fits only a call with this many arguments. */
  takes?: number;
  takesAtLeast?: number;
  /** The row fits only if this is the first argument that looks like a log level. */
  levelAt?: number;

  /** A C function writes it through its last argument. */
  creates?: Exclude<Resource, 'library'>;
  /** What each argument asks of a new Env. */
  settings?: (EnvSetting | undefined)[];
  /** It creates a library, whose operators go into another argument. */
  opens?: { pathAt: number; intoAt: number; replacement: string };
  releases?: Required<Operand>;

  /** One of the runtime's resources must outlive another. */
  needs?: [dependent: Operand, needed: Operand][];
  /** The runtime keeps a pointer into an object of the caller's, of whatever type. */
  borrows?: [borrower: Operand, owner: Required<Operand>][];
  /** The result needs all that this operand needs. */
  copies?: Operand;
  /** The same for each argument of a kind, which is thereby used and has done its job. */
  consumes?: { from: number; is: Resource };
  /** The result needs each library whose code is among the arguments. */
  keepsCode?: true;
  /** It must not be called while statics are being destroyed. */
  unsafeAtExit?: true;
}

export interface FunctionRow extends Operation {
  /** It is seen in `MACRO(name, ...)`, even though its resource is not searched for. */
  seenInMacros?: true;
}

/** A method gives what it creates, or else its object. */
export interface MethodRow extends Operation {
  name: string;
  /** The row fits only an object of this kind. */
  on?: Resource;
  /** The row fits only a first argument of this kind. */
  given?: Resource;
}

/** A class that owns both must declare the needed one first. */
export interface MemberNeed {
  dependent: MemberOrder['dependent'];
  needed: Resource;
}
