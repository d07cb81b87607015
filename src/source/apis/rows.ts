// The forms of the rows in which a runtime's API is described.
import type { Borrowed, EnvSetting, MemberOrder, Resource } from '../../data/source-facts';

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
  /** The argument that it reads a model's path from. */
  readsPathAt?: number;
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

/** How an object holds the data that it gives pointers to. */
export interface MemoryRow {
  /**
   * `inline` data stays behind when its object is moved, and `heap` data goes along. Copies share
   * `shared` data. A `view` points at another's. An `unseen` class is taken to own what it gives.
   */
  keeps: 'inline' | 'heap' | 'shared' | 'view' | 'unseen';
  isText?: true;
  /** A pair or a tuple. */
  isTuple?: true;
  /** Its elements move when it grows. */
  relocates?: true;
  /** It is the runtime's, and this is what a pointer into it is. */
  lends?: Borrowed;
}

/** An argument's index, or a method's object. */
export type Position = number | 'object';

/** What a call does with pointers that it does not own. */
export interface LoanRow {
  /** A pattern for the whole name. */
  name: string;
  /** The numbers of arguments that the row fits. */
  takes: number[];
  /** The row fits a static method only if this is among the names before it. */
  under?: string;
  /** The row fits only an object whose class lends this. */
  on?: Borrowed;

  /** The argument through which the result is written. */
  out?: number;
  /** The class of the result, or with `many` of its elements. */
  gives?: string;
  many?: true;
  /** The result is a tensor over the buffer in this argument. */
  wraps?: number;
  /** The result is a tensor that goes back to the allocator in this argument. */
  allocatedBy?: number;
  /** The result points into this operand. */
  lends?: [owner: Position, what: Borrowed];
  /** The result is a block that the caller frees. */
  allocates?: Borrowed;
  frees?: number;
  /** What it reads through each operand, or through its elements. */
  reads?: Partial<Record<Position, Borrowed>>;
  /** A holder keeps a tensor under a name, in place of the one before. */
  binds?: [holder: Position, name: number, tensor: number];
  unbinds?: Position;
}
