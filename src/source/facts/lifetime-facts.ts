// Chooses where in a file runs start, and boils what they see down to one fact for each bug.
import type { Location } from '../../model/finding';
import type { SourceFact } from '../../model/source-facts';
import type { Program } from '../lookup/program';
import { ownedBy, resolveType } from '../lookup/types';
import { firstCreates } from '../run/envs';
import { explore } from '../run/paths';
import { PathEnded, type Run, type Sighting } from '../run/run';
import { fuelPerRun, runFunction, runGlobals, runLifecycle, startRun } from '../run/scenarios';
import type { Thing } from '../run/things';
import { type FunctionDefinition, type TypeName, type Unit } from '../syntax/syntax';
import { locate } from '../syntax/text';
import * as vocabulary from '../vocabulary';
import { callsWrapper, lifecyclesOf } from './lifecycles';

const { hasAny, libraryCloses, libraryOpens, runtimeAcquires, runtimeReleases } = vocabulary;

const fuelPerRoot = 3 * fuelPerRun;

/** Most functions never put a lifetime at stake, and get no more paths once they have spent this. */
const fuelOnTrial = { namesLifetime: 1500, callsWrapper: 250 };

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
    let spent = 0;
    let fuel = fuelOnTrial[namesLifetime(program, root) ? 'namesLifetime' : 'callsWrapper'];
    explore(root.guard, (path) => {
      if (spent > fuel) return;
      const run = startRun(program, path, root);
      try {
        scenario(run);
      } catch (error) {
        if (!(error instanceof PathEnded)) throw error;
        path.turnBack();
      }
      spent += fuelPerRun - run.fuel;
      if ([...run.resources].some(isAtStake)) fuel = fuelPerRoot;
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

/** Only what is made or ended in sight can be seen to end too soon. */
function isAtStake({ env, registered, needs = new Set() }: Thing): boolean {
  return !!(env ?? registered) || [...needs].some(({ born, ended }) => born ?? ended);
}

export function keyOf({ path, line, column }: Location): string {
  return [path, line, column].join(':');
}

function isRoot(program: Program, definition: FunctionDefinition): boolean {
  return namesLifetime(program, definition) || callsWrapper(program, definition);
}

function namesLifetime(program: Program, definition: FunctionDefinition): boolean {
  const { words, unit } = definition;
  if (hasAny(words, libraryOpens, libraryCloses)) return true;
  const namesRuntime =
    hasAny(words, runtimeAcquires, runtimeReleases, mayEnd) ||
    (words.has('Session') && maySpreadSession(program, definition));
  return namesRuntime && program.usesRuntime(unit);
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
