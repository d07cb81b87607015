// Runs a file's roots, lifecycles and globals along each path worth its cost, and keeps what they see.
import type { Program } from '../lookup/program';
import { firstCreates } from '../run/envs';
import { fixesFor } from '../run/fixes';
import { explore } from '../run/paths';
import { PathEnded, type Run, type Sighting } from '../run/run';
import { fuelPerRun, runFunction, runGlobals, runLifecycle, startRun } from '../run/scenarios';
import type { Instance } from '../run/values';
import { type FunctionDefinition, newFunction, type Unit } from '../syntax/syntax';
import { locate } from '../syntax/text';
import { placeKey, type TracedFact } from './distinct-facts';
import { lifecyclesOf } from './lifecycles';
import { isRoot, namesLifetime } from './roots';
import { isWorthRunning } from './stakes';

const fuelPerRoot = 3 * fuelPerRun;

/** Most functions never put a lifetime at stake, and get no more paths once they have spent this. */
const fuelOnTrial = { namesLifetime: 1500, callsWrapper: 250 };

export function lifetimeFacts(program: Program, unit: Unit): TracedFact[] {
  const sightings: (Sighting & Pick<TracedFact, 'isCutShort'>)[] = [];
  const soleCreates = new Set<string>();
  const roots = new Set(
    unit.functions.filter((each) => each.form === 'function' && isRoot(program, each)),
  );
  const lifecycles = lifecyclesOf(program, [...roots]);
  const steps = lifecycles.flatMap(({ setUp, tearDown }) => setUp.concat(tearDown ?? []));
  if (!isWorthRunning(program, unit, [...roots, ...steps])) return [];

  function runPaths(root: FunctionDefinition, scenario: (run: Run) => void): void {
    let spent = 0;
    let fuel = fuelOnTrial[namesLifetime(program, root) ? 'namesLifetime' : 'callsWrapper'];
    explore(root.guard, (path) => {
      if (spent > fuel) return;
      const run = startRun(program, path, root);
      let isCutShort = false;
      try {
        scenario(run);
      } catch (error) {
        if (!(error instanceof PathEnded)) throw error;
        path.turnBack();
        isCutShort = true;
      }
      spent += fuelPerRun - run.fuel;
      if ([...run.resources].some(isAtStake)) fuel = fuelPerRoot;
      for (const sighting of run.sightings) {
        if (sighting.needed) sighting.fact.fixes = fixesFor(run, sighting.needed);
        sightings.push({ ...sighting, isCutShort });
      }
      for (const span of firstCreates(run)) soleCreates.add(placeKey(locate(span)));
      for (const lambda of run.lambdas)
        if (lambda.unit === unit && isRoot(program, lambda)) roots.add(lambda);
    });
  }

  for (const lifecycle of lifecycles) {
    const [first] = lifecycle.setUp;
    if (first) runPaths(first, (run) => runLifecycle(run, lifecycle));
  }
  for (const root of roots) runPaths(root, (run) => runFunction(run, root));
  if (unit.globals.length > 0 && program.usesRuntime(unit)) runPaths(fileScope(unit), runGlobals);

  return sightings.map(({ fact, trail, isCutShort }) => {
    const places = trail.map(({ span }) => placeKey(locate(span)));
    const isNeeded = fact.kind === 'env-overlap' && soleCreates.has(placeKey(fact.location));
    return {
      fact: isNeeded ? { ...fact, fixes: [] } : fact,
      isCutShort,
      deeper: places.slice(places.lastIndexOf(placeKey(fact.location)) + 1),
    };
  });
}

/** Only what is made or ended in sight can be seen to end too soon. */
function isAtStake(instance: Instance): boolean {
  if (instance.kind === 'env' || (instance.kind === 'library' && instance.registered)) return true;
  return [...(instance.needs ?? [])].some(({ created, ended }) => created ?? ended);
}

/** Stands for the code that builds a file's globals. */
function fileScope(unit: Unit): FunctionDefinition {
  const span = { source: unit.source, start: 0, end: 0 };
  return newFunction({ unit, guard: [], head: span, body: span, words: new Set() });
}
