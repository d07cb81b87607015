// The state of a run: one imagined execution of some code, with most values unknown.
import type { SourceFact } from '../../data/source-facts';
import type { Program } from '../lookup/program';
import { isReference } from '../lookup/references';
import type {
  Expression,
  ExpressionOf,
  FunctionDefinition,
  Statement,
  TypeName,
  Variable,
} from '../syntax/syntax';
import type { Span } from '../syntax/text';
import type { Cell } from './cells';
import type { Event, Site } from './events';
import type { Path } from './paths';
import type { SetUp } from './set-up/state';
import type { Env, Instance } from './values';

export interface Scope {
  names: Map<string, Cell>;
  /** The cells that end with it, in the order of their declarations. */
  cells: Cell[];
  parent?: Scope;
}

export interface Frame {
  definition: FunctionDefinition;
  scope: Scope;
  self?: Instance;
  result: Cell;
  /** The cells that end with the current statement. */
  temporaries: Cell[];
  statement?: Statement;
  block?: Statement;
}

/** A fact with the calls that led to it, by which two sightings of one bug are told to be one. */
export interface Sighting {
  fact: SourceFact;
  trail: Site[];
  /** What ended too soon. Its fixes are worked out when the run is over. */
  needed?: Instance;
}

/** An instance that ended while another needed it. Harmless, unless that other has a future. */
export interface BrokenNeed {
  needed: Instance;
  dependent: Instance;
}

/** One path through one function and the functions that it calls. */
export interface Run {
  program: Program;
  path: Path;
  /** The function at which it started. */
  root: FunctionDefinition;
  frame: Frame;
  /** The calls in progress. */
  trail: Site[];
  /** The keys of the unknown conditions under which the current statement runs. */
  guesses: string[];
  /** Everything that was created, or that needs something. */
  resources: Set<Instance>;
  brokenNeeds: BrokenNeed[];
  /** In the order in which their construction finished. */
  statics: Map<Variable, Cell>;
  /** Names with no declaration in sight. */
  undeclared: Map<string, Cell>;
  /** Lambdas met on the way, which are worth a run of their own. */
  lambdas: Set<FunctionDefinition>;
  sightings: Sighting[];
  setUp: SetUp;
  /** Statics still have their first values, as in `main`. */
  fromStart: boolean;
  exiting: boolean;
  /** Which function of a lifecycle is running, counted from 1. Otherwise 0. */
  step: number;
  /** Statements left before calls are no longer followed. */
  fuel: number;
  /** Counts what happens to resources, to tell which branches matter. */
  changes: number;
  /** It follows pointers into owners. Other runs do without, and see no loans. */
  followsLoans: boolean;
  /** Counts the loans that go into members and elements, to tell which loops matter. */
  loansKept: number;

  // Expressions, statements and lifetimes call each other, and do so through these.
  evaluate: (expression: Expression) => Cell;
  invoke: (definition: FunctionDefinition, call: Invocation) => Cell;
}

/** A call whose arguments have been evaluated. */
export interface Call {
  name: string;
  expression: ExpressionOf<'call'>;
  arguments: Cell[];
}

export interface Invocation {
  /** Absent for the function at which a run starts. */
  span?: Span;
  arguments: Cell[];
  self?: Instance;
  /** The frame whose variables a lambda or macro sees. */
  enclosing?: Frame;
}

/** Ends a run whose path throws or exits. */
export class PathEnded extends Error {}

function siteAt({ frame: { statement, block, definition } }: Run, span: Span): Site {
  return { span, statement, block, definition };
}

export function eventAt(run: Run, span: Span): Event {
  return { trail: [...run.trail, siteAt(run, span)], guesses: [...run.guesses], step: run.step };
}

/** It has every field from the start, so that all frames have one shape in V8. */
export function newFrame(
  definition: FunctionDefinition,
  self: Instance | undefined,
  scope: Scope,
  result: Cell,
): Frame {
  return {
    definition,
    self,
    scope,
    result,
    temporaries: [],
    statement: undefined,
    block: undefined,
  };
}

/** A frame in the same statement as another, which sees other names. */
export function frameWith(frame: Frame, changes: Partial<Frame>): Frame {
  const { definition, self, scope, result } = frame;
  return Object.assign(newFrame(definition, self, scope, result), frame, changes);
}

export function newScope(parent?: Scope, names = new Map<string, Cell>()): Scope {
  return { names, cells: [], parent };
}

export function envsOf(run: Run): Env[] {
  return [...run.resources].filter((instance) => instance.kind === 'env');
}

/** Follows the lifetime of a resource from now on. */
export function follow<Followed extends Instance>(run: Run, instance: Followed): Followed {
  run.resources.add(instance);
  run.changes++;
  return instance;
}

/** Does something as if inside a call at `span`. */
export function within<Result>(run: Run, span: Span | undefined, action: () => Result): Result {
  if (span) run.trail.push(siteAt(run, span));
  const result = action();
  if (span) run.trail.pop();
  return result;
}

/** Whether a type that is written in the present function is a reference. */
export function refers({ program, frame }: Run, written: TypeName | undefined): boolean {
  return !!written && isReference(program, written, frame.definition);
}
