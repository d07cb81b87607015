// Runs the functions that lend to the runtime or borrow from it, and keeps the loans that break.
import { mayBreakLoan } from '../lookup/lenders';
import type { Program } from '../lookup/program';
import { explore } from '../run/paths';
import { PathEnded } from '../run/run';
import { runForLoans, startRun } from '../run/scenarios';
import type { Unit } from '../syntax/syntax';
import type { TracedFact } from './distinct-facts';
import { unreachedLoans } from './unreached';

/** A function gets no more paths once it has spent this, and its paths have come to all its loans. */
const fuelPerRoot = 300;

/** A path follows no more calls once it has spent this. */
const fuelPerPath = 600;

export function loanFacts(program: Program, unit: Unit): TracedFact[] {
  const facts: TracedFact[] = [];
  const roots = new Set(
    unit.functions.filter((each) => each.form === 'function' && mayBreakLoan(program, each)),
  );
  for (const root of roots) {
    program.lenders.add(root);
    let spent = 0;
    explore(root.guard, (path) => {
      if (spent > fuelPerRoot && unreachedLoans(program, root).length === 0) return;
      const run = startRun(program, path, root);
      run.fuel = fuelPerPath;
      try {
        runForLoans(run, root);
      } catch (error) {
        if (!(error instanceof PathEnded)) throw error;
        path.turnBack();
      }
      spent += fuelPerPath - run.fuel;
      for (const { fact } of run.sightings)
        if (fact.kind === 'dangling') facts.push({ fact, deeper: [] });
      for (const lambda of run.lambdas)
        if (lambda.unit === unit && mayBreakLoan(program, lambda)) roots.add(lambda);
    });
  }
  return facts;
}
