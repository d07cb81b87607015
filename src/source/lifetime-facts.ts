// Chooses where in a file runs start, and boils what they see down to one fact for each bug.
import type { Location } from '../model/finding';
import type { SourceFact } from '../model/source-facts';
import type { Program } from './program';
import { firstCreates } from './run/envs';

import { explore } from './run/paths';
import { PathEnded, type Run, type Sighting } from './run/run';
import {
  fuelPerRun,
  type Lifecycle,
  runFunction,
  runGlobals,
  runLifecycle,
  startRun,
} from './run/scenarios';
import { type FunctionDefinition, isConstructor, type TypeName, type Unit } from './syntax';
import { locate } from './text';
import { ownedBy, resolveType } from './types';
import * as vocabulary from './vocabulary';

const { hasAny, libraryCloses, libraryOpens, runtimeAcquires, runtimeClasses, runtimeReleases } =
  vocabulary;

const fuelPerRoot = 3 * fuelPerRun;

/** Words of the C++ API near which something that others need may end. */
const mayEnd = new Set(['Env', 'CustomOpDomain', 'Add', 'Allocator']);

/** A fact, with the deeper places at which another run may report the same bug. */
export interface TracedFact {
  fact: SourceFact;
  deeper: string[];
}

export function lifetimeFacts(program: Program, unit: Unit): TracedFact[] {
  const sightings: Sighting[] = [];
  const soleCreates = new Set<string>();
  const roots = new Set(
    unit.functions.filter((each) => each.form === 'function' && isRoot(program, each)),
  );

  function follow(root: FunctionDefinition, scenario: (run: Run) => void): void {
    let fuel = fuelPerRoot;
    explore(root.guard, (path) => {
      if (fuel < 0) return;
      const run = startRun(program, path, root);
      try {
        scenario(run);
      } catch (error) {
        if (!(error instanceof PathEnded)) throw error;
        path.turnBack();
      }
      fuel -= fuelPerRun - run.fuel;
      sightings.push(...run.sightings);
      for (const span of firstCreates(run)) soleCreates.add(keyOf(locate(span)));
      for (const lambda of run.lambdas)
        if (lambda.unit === unit && isRoot(program, lambda)) roots.add(lambda);
    });
  }

  for (const lifecycle of lifecyclesOf(program, [...roots])) {
    const [first] = lifecycle.setUp;
    if (first) follow(first, (run) => runLifecycle(run, lifecycle));
  }
  for (const root of roots) follow(root, (run) => runFunction(run, root));
  if (unit.globals.length > 0 && program.usesRuntime(unit)) follow(fileScope(unit), runGlobals);

  return sightings.map(({ fact, trail }) => {
    const places = trail.map(({ span }) => keyOf(locate(span)));
    const isNeeded = fact.kind === 'env-overlap' && soleCreates.has(keyOf(fact.location));
    return {
      fact: isNeeded ? { ...fact, fixes: [] } : fact,
      deeper: places.slice(places.lastIndexOf(keyOf(fact.location)) + 1),
    };
  });
}

export function keyOf({ path, line, column }: Location): string {
  return [path, line, column].join(':');
}

function isRoot(program: Program, definition: FunctionDefinition): boolean {
  const { words, unit } = definition;
  if (hasAny(words, libraryOpens, libraryCloses)) return true;
  const namesRuntime = hasAny(words, runtimeAcquires, runtimeReleases, mayEnd);
  if (
    (namesRuntime || (words.has('Session') && maySpreadSession(program, definition))) &&
    program.usesRuntime(unit)
  )
    return true;
  return [...words].some((word) => program.isActive(word, unit));
}

/** With no Env of its own, a function can go wrong only by returning its session or keeping it in a static. */
function maySpreadSession(program: Program, definition: FunctionDefinition): boolean {
  const { returns, words, unit } = definition;
  const isSession = (type: TypeName) =>
    ownedBy(resolveType(program, type, definition))?.kind === 'session';
  const globals = unit.globals.filter(({ name }) => words.has(name));
  return (
    words.has('static') ||
    [...(returns ? [returns] : []), ...globals.map(({ type }) => type)].some(isSession)
  );
}

/** One for each class with methods here, and one for each function that only takes things down. */
function lifecyclesOf(program: Program, roots: FunctionDefinition[]): Lifecycle[] {
  const owners = new Set(roots.map((root) => program.classOf(root)));
  return [...owners].flatMap((owner) => {
    const group = owner
      ? program.methods(owner)
      : roots.filter((root) => root.returns && !program.classOf(root));
    if (!group.some((each) => worksByHand(program, each))) return [];
    const reach = (definition: FunctionDefinition) => wordsReached(definition, group);
    const called = new Set(group.flatMap(({ words }) => [...words]));
    const outermost = group.filter(
      (each) => !called.has(each.name) && !/^(~|w?main$)/.test(each.name) && !isConstructor(each),
    );
    const acquires = (each: FunctionDefinition) =>
      hasAny(reach(each), runtimeAcquires, runtimeClasses, libraryOpens);
    const makesSession = (each: FunctionDefinition) =>
      Number([...reach(each)].some((word) => /^(CreateSession(From|With|$)|Session$)/.test(word)));
    const setUp = [
      ...group
        .filter(isConstructor)
        .sort((left, right) => reach(right).size - reach(left).size)
        .slice(0, 1),
      ...outermost
        .filter(acquires)
        .sort((left, right) => makesSession(left) - makesSession(right))
        .slice(0, 6),
    ];
    const tearDowns = group.filter(
      (each) =>
        !each.name.startsWith('~') &&
        !acquires(each) &&
        hasAny(each.words, runtimeReleases, libraryCloses),
    );
    return [
      ...(owner ? [{ setUp }] : []),
      ...tearDowns.slice(0, 4).map((tearDown) => ({ setUp, tearDown })),
    ];
  });
}

/** An object made only of the C++ API's Envs and sessions is judged by its members' order alone. */
function worksByHand(program: Program, { words, unit }: FunctionDefinition): boolean {
  const isDirect = hasAny(words, runtimeAcquires, runtimeReleases, libraryOpens, libraryCloses);
  return isDirect || words.has('Add') || [...words].some((word) => program.isActive(word, unit));
}

/** The words of a function and of the functions in its group that it calls. */
function wordsReached(start: FunctionDefinition, group: FunctionDefinition[]): Set<string> {
  const callees = group.filter(({ name }) => start.words.has(name));
  return new Set([start, ...callees].flatMap(({ words }) => [...words]));
}

/** Stands for the code that builds a file's globals. */
function fileScope(unit: Unit): FunctionDefinition {
  const span = { source: unit.source, start: 0, end: 0 };
  const nothing = {
    parameters: [],
    initializers: [],
    scope: [],
    guard: [],
    words: new Set<string>(),
  };
  return {
    ...nothing,
    form: 'function',
    name: '',
    unit,
    span,
    head: span,
    body: span,
    isStatic: true,
    hasCLinkage: false,
  };
}
