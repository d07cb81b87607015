// The ways in which a run starts and ends.
import { isEmptiedByHand } from '../lookup/clean-up';
import { insideOf, type Program } from '../lookup/program';
import { ownedBy, resolveType, unknownType } from '../lookup/types';
import { type FunctionDefinition, isConstructor, type Variable } from '../syntax/syntax';
import { envsOf, reportOverlaps } from './envs';
import { evaluate } from './expressions';
import { invoke } from './functions';
import { globalCell } from './names';
import { reportBreak, settle } from './outliving';
import { drop, end } from './ownership';
import type { Path } from './paths';
import type { Run } from './run';
import { type Cell, isTracked, loose, newThing, reachableFrom, type Thing } from './things';

/** How many statements one path may run before it stops following calls. */
export const fuelPerRun = 3000;

/** Functions that set something up, and one that takes it down, in the order that a user would call them. */
export interface Lifecycle {
  setUp: FunctionDefinition[];
  /** Absent for a class whose destructor does it. */
  tearDown?: FunctionDefinition;
}

export function startRun(program: Program, path: Path, root: FunctionDefinition): Run {
  const scope = { names: new Map(), cells: [] };
  const run: Run = {
    program,
    path,
    frame: { definition: root, scope, result: loose(), temporaries: [] },
    trail: [],
    guesses: [],
    resources: new Set(),
    breaks: [],
    statics: new Map(),
    strangers: new Map(),
    lambdas: new Set(),
    sightings: [],
    fromStart: false,
    exiting: false,
    step: 0,
    fuel: fuelPerRun,
    events: 0,
    evaluate: (expression) => evaluate(run, expression),
    invoke: (definition, call) => invoke(run, definition, call),
  };
  return run;
}

/** Runs one function with unknown arguments, and then ends the process. */
export function runFunction(run: Run, root: FunctionDefinition): void {
  const isMain = /^(w?main|_tmain|w?WinMain)$/.test(root.name);
  run.fromStart = isMain;
  buildGlobals(run, (kind) => kind === 'env');
  const self = objectFor(run, root);
  const values = root.parameters.map((parameter) => argumentFor(run, root, parameter));
  const result = run.invoke(root, { arguments: values, self });

  const outside = reachableFrom([result, loose(self), ...values, ...lastingCells(run)]);
  for (const thing of isMain ? [] : outside) {
    if (!thing.ended && !thing.consumed && !thing.handedOver) settleEscape(run, thing);
  }
  settleLeaks(run, outside);
  if (!isMain) run.breaks = [];
  exitProcess(run);
  const released = envsOf(run).some(({ ended }) => ended);
  reportOverlaps(run, (env) => {
    const isKept = outside.has(env) && !(isMain && released);
    return env.env.byHand && !env.ended && !env.handedOver && !isKept && !run.path.bailedOut;
  });
}

/** A session that nothing will release still counts as alive when its library is closed. */
function settleLeaks(run: Run, outside: Set<Thing>): void {
  if (run.path.bailedOut) return;
  for (const each of run.breaks) {
    const { kind, ended, handedOver, lent } = each.dependent;
    const isLeaked =
      kind === 'session' && !ended && !handedOver && !lent && !outside.has(each.dependent);
    if (isLeaked && each.needed.kind === 'library') reportBreak(run, each, 'leaked');
  }
}

function settleEscape(run: Run, thing: Thing): void {
  // On an error path the caller is told not to go on, so a release by hand is only tidying up.
  if (run.path.bailedOut)
    run.breaks = run.breaks.filter(({ needed }) => needed.ended?.how !== 'call');
  settle(run, thing, 'escapes');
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
    if (definition === tearDown) run.breaks = [];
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
    run.breaks = [];
    end(run, self, self.definition?.span ?? root.span, 'call');
    run.breaks = run.breaks.filter(
      ({ needed }) => needed.kind === 'library' && !hasUsers(run, self),
    );
    for (const thing of reachableFrom(results.flat())) {
      if (thing.kind === 'session' && !thing.ended) settle(run, thing, 'handed-out');
    }
  }
  const released = envsOf(run).some(({ ended, env }) => ended && env.byHand);
  const kept = reachableFrom(results.flat());
  reportOverlaps(
    run,
    (env) =>
      !tearDown && released && env.env.byHand && !env.ended && !env.handedOver && !kept.has(env),
  );
}

/** Where an object's users are in sight, their own runs show whether it lasts long enough. */
function hasUsers({ program }: Run, { definition }: Thing): boolean {
  const name = definition?.name ?? '';
  const functions = program.unitsMentioning(name).flatMap((unit) => unit.functions);
  return functions.some((each) => each.words.has(name) && program.classOf(each) !== definition);
}

function objectFor(run: Run, method: FunctionDefinition): Thing | undefined {
  const definition = run.program.classOf(method);
  if (!definition && !isConstructor(method) && !method.words.has('this')) return undefined;
  return newThing('object', { definition });
}

function argumentFor(run: Run, definition: FunctionDefinition, { type }: Variable): Cell {
  const owner = run.program.classOf(definition);
  const resolved = resolveType(
    run.program,
    type,
    owner ? { ...insideOf(owner), unit: definition.unit } : definition,
  );
  return {
    type: resolved.kind === 'unknown' && resolved.holding === 'value' ? unknownType : resolved,
    storage: 'outside',
  };
}

function lastingCells(run: Run): Cell[] {
  return [...run.statics.values(), ...run.strangers.values()];
}

function buildGlobals(run: Run, isWanted: (kind: string) => boolean): void {
  for (const global of run.frame.definition.unit.globals) {
    if (global.storage === 'extern' || global.storage === 'thread' || !run.path.holds(global.guard))
      continue;
    const type = resolveType(run.program, global.type, global);
    const isDefinition =
      !!global.initial || global.storage === 'automatic' || !isMember(run, global.scope);
    if (isDefinition && ownedBy(type) && isWanted(type.kind)) globalCell(run, global);
  }
}

function isMember({ program }: Run, scope: string[]): boolean {
  return program.everywhere('classes', scope.at(-1) ?? '').length > 0;
}

/** Function statics die first, then globals. Between files the worst order is taken. */
function exitProcess(run: Run): void {
  run.exiting = true;
  const statics = [...run.statics].filter(([variable]) => variable.storage !== 'thread');
  const rank = ([variable, { type }]: [Variable, Cell]) => {
    const fellows = statics.filter(([other]) => other.span.source === variable.span.source);
    const holdsEnv = type.kind === 'env' || fellows.some(([, cell]) => cell.type.kind === 'env');
    return Number(holdsEnv) * 2 ** 32 + variable.span.start;
  };
  const globals = statics
    .filter(([variable]) => 'unit' in variable)
    .sort((left, right) => rank(left) - rank(right));
  const locals = statics.filter(([variable]) => !('unit' in variable));
  const order = [...globals, ...locals].reverse();
  const isHolder = ([variable, { type }]: [Variable, Cell]) =>
    ownedBy(type)?.kind === 'session' && !run.fromStart && isEmptiedByHand(run.program, variable);
  for (const [, cell] of [...order.filter(isHolder), ...order]) {
    const type = cell.value?.definition;
    if (isTracked(cell) || (type && run.program.isActive(type.name, type.unit)))
      drop(run, cell, 'exit');
  }
  for (const definition of run.frame.definition.unit.functions) {
    if (definition.runsAtExit && definition !== run.frame.definition)
      run.invoke(definition, { span: definition.span, arguments: [] });
  }
}
