// Chooses among functions of one name, by the little that is known of their arguments.
import { best } from '../lookup/program';
import { resolveType } from '../lookup/types';
import type { FunctionDefinition } from '../syntax/syntax';
import { type Cell, target } from './cells';
import type { Run } from './run';
import { roleOf } from './values';

/** The one overload that fits best, or undefined if that cannot be told. */
export function chooseOverload(
  run: Run,
  candidates: FunctionDefinition[],
  values: Cell[],
): FunctionDefinition | undefined {
  const fitting = candidates.filter(
    ({ parameters, form }) => form === 'macro' || parameters.length >= values.length,
  );
  const chosen = best(fitting, (candidate) => {
    const matches = candidate.parameters.filter(({ type }, index) => {
      const [wanted, value] = [resolveType(run.program, type, candidate), values[index]];
      return (
        value &&
        wanted.kind !== 'unknown' &&
        [value.type.kind, roleOf(target(value))].includes(wanted.kind)
      );
    });
    const spare = candidate.parameters.length - values.length;
    return 4 * matches.length - 8 * Math.min(spare, 1) + Number(run.path.holds(candidate.guard));
  });
  // Twins under different preprocessor conditions do the same job.
  const areTwins = new Set(chosen.map(({ guard }) => guard.join())).size === chosen.length;
  return areTwins ? chosen[0] : undefined;
}
