// The ways in which a run starts and ends.
import { traitsOf } from '../apis/queries';
import { insideOf, type Program } from '../lookup/program';
import { resolveType } from '../lookup/types';
import {
  type FunctionDefinition,
  isConstructor,
  startsProgram,
  type Variable,
} from '../syntax/syntax';
import { type Cell, newCell, reachableFrom, unowned } from './cells';
import { reportOverlaps } from './envs';
import { evaluate } from './expressions';
import { invoke } from './functions';
import { reportEscapedLoans, runReaders } from './loans/escapes';
import { reportBrokenNeed, reportBrokenNeedsOf } from './needs';
import { newObject } from './new-values';
import { end } from './ownership';
import type { Path } from './paths';
import { envsOf, newFrame, newScope, refers, type Run } from './run';
import { checkLoggerData } from './set-up/logger-data';
import { newSetUp } from './set-up/state';
import { buildGlobals, exitProcess } from './statics';
import type { Instance } from './values';

/** How many statements one path may run before it stops following calls. */
export const fuelPerRun = 3000;

/** Functions that set something up, and one that takes it down, in the order that a user would call them. */
export interface Lifecycle {
  setUp: FunctionDefinition[];
  /** Absent for a class whose destructor does it. */
  tearDown?: FunctionDefinition;
}

export function startRun(program: Program, path: Path, root: FunctionDefinition): Run {
  const run: Run = {
    program,
    path,
    root,
    frame: newFrame(root, undefined, newScope(), unowned()),
    trail: [],
    guesses: [],
    resources: new Set(),
    brokenNeeds: [],
    statics: new Map(),
    undeclared: new Map(),
    lambdas: new Set(),
    sightings: [],
    setUp: newSetUp(),
    fromStart: false,
    exiting: false,
    step: 0,
    fuel: fuelPerRun,
    changes: 0,
    followsLoans: false,
    loansKept: 0,
    evaluate: (expression) => evaluate(run, expression),
    invoke: (definition, call) => invoke(run, definition, call),
  };
  return run;
}

/** Runs one function with unknown arguments, and then ends the process. */
export function runFunction(run: Run, root: FunctionDefinition): void {
  const isMain = startsProgram(root);
  run.fromStart = isMain;
  buildGlobals(run, (kind) => !!traitsOf(kind).processWide);
  const self = objectFor(run, root);
  const values = root.parameters.map((parameter) => argumentFor(run, root, parameter));
  const result = run.invoke(root, { arguments: values, self });

  const outside = reachableFrom([result, unowned(self), ...values, ...lastingCells(run)]);
  for (const instance of isMain ? [] : outside) {
    if (!instance.ended && !instance.consumed && !instance.handedOver) reportEscape(run, instance);
  }
  reportLeaks(run, outside);
  if (!isMain) run.brokenNeeds = [];
  exitProcess(run);
  const released = envsOf(run).some(({ ended }) => ended);
  reportOverlaps(run, (env) => {
    const isKept = outside.has(env) && !(isMain && released);
    return env.byHand && !env.ended && !env.handedOver && !isKept && !run.path.bailedOut;
  });
}

/** Something long-lived that nothing will release still counts as alive when its library is closed. */
function reportLeaks(run: Run, outside: Set<Instance>): void {
  if (run.path.bailedOut) return;
  for (const each of run.brokenNeeds) {
    const { resource, ended, handedOver, lent } = each.dependent;
    const isLeaked =
      traitsOf(resource).longLived &&
      !ended &&
      !handedOver &&
      !lent &&
      !outside.has(each.dependent);
    if (isLeaked && each.needed.kind === 'library') reportBrokenNeed(run, each, 'leaked');
  }
}

function reportEscape(run: Run, instance: Instance): void {
  // On an error path the caller is told not to go on, so a release by hand is only tidying up.
  if (run.path.bailedOut)
    run.brokenNeeds = run.brokenNeeds.filter(({ needed }) => needed.ended?.how !== 'call');
  reportBrokenNeedsOf(run, instance, 'escapes');
  if (instance.kind === 'env') checkLoggerData(run, instance);
}

/** Runs one function with unknown arguments, and then those that may read what it left behind. */
export function runForLoans(run: Run, root: FunctionDefinition): void {
  run.followsLoans = true;
  const self = objectFor(run, root);
  const values = root.parameters.map((parameter) => argumentFor(run, root, parameter));
  const result = run.invoke(root, { arguments: values, self });
  if (startsProgram(root)) return;
  const outputs = values.filter(
    (cell, index) => refers(run, root.parameters[index]?.type) || cell.type.holding !== 'value',
  );
  reportEscapedLoans(run, result, [unowned(self), ...outputs, ...lastingCells(run)]);
  runReaders(run, root, self);
}

/** Builds and destroys a file's globals, with nothing in between. */
export function runGlobals(run: Run): void {
  run.fromStart = true;
  buildGlobals(run, (kind) => kind !== 'container');
  exitProcess(run);
}

/** Sets up an object, or a module's state, and takes it down, with no caller in sight. */
export function runLifecycle(run: Run, { setUp, tearDown }: Lifecycle): void {
  const root = run.frame.definition;
  run.fromStart = true;
  const self = objectFor(run, root);
  // A module in C passes its state around as a pointer to a struct.
  const states = new Map<object, Cell>();
  const results = [...setUp, ...(tearDown ? [tearDown] : [])].map((definition) => {
    run.step++;
    if (definition === tearDown) run.brokenNeeds = [];
    const values = definition.parameters.map((parameter) => {
      const value = argumentFor(run, definition, parameter);
      const { definition: type } = value.type;
      if (type && !states.has(type)) states.set(type, value);
      return (type && states.get(type)) ?? value;
    });
    const result = run.invoke(definition, { arguments: values, self });
    if (result.type.definition) states.set(result.type.definition, result);
    return [result, ...values];
  });
  if (self && !tearDown) {
    run.step++;
    run.brokenNeeds = [];
    end(run, self, self.definition?.span ?? root.span, 'call');
    run.brokenNeeds = run.brokenNeeds.filter(
      ({ needed }) => needed.kind === 'library' && !hasUsers(run, self),
    );
    for (const instance of reachableFrom(results.flat())) {
      if (traitsOf(instance.resource).longLived && !instance.ended)
        reportBrokenNeedsOf(run, instance, 'handed-out');
    }
  }
  const released = envsOf(run).some(({ ended, byHand }) => ended && byHand);
  const kept = reachableFrom(results.flat());
  reportOverlaps(
    run,
    (env) => !tearDown && released && env.byHand && !env.ended && !env.handedOver && !kept.has(env),
  );
}

/** Where an object's users are in sight, their own runs show whether it lasts long enough. */
function hasUsers({ program }: Run, { definition }: Instance): boolean {
  const name = definition?.name ?? '';
  const functions = program.unitsMentioning(name).flatMap((unit) => unit.functions);
  return functions.some((each) => each.words.has(name) && program.classOf(each) !== definition);
}

function objectFor(run: Run, method: FunctionDefinition): Instance | undefined {
  const definition = run.program.classOf(method);
  if (!definition && !isConstructor(method) && !method.words.has('this')) return undefined;
  return newObject(definition);
}

function argumentFor(run: Run, definition: FunctionDefinition, { type }: Variable): Cell {
  const owner = run.program.classOf(definition);
  const resolved = resolveType(
    run.program,
    type,
    owner ? { unit: definition.unit, scope: insideOf(owner).scope } : definition,
  );
  return newCell(resolved, 'outside');
}

function lastingCells(run: Run): Cell[] {
  return [...run.statics.values(), ...run.undeclared.values()];
}
