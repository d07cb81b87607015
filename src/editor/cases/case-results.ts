// The last result of each case. It lasts while the case and the library's build stay the same.
import { isDeepStrictEqual } from 'node:util';
import type { Case, CasesFile } from '../../data/case';
import type { Finding } from '../../data/finding';
import type { RunResult } from '../../data/run';
import type { Tensor } from '../../data/tensor';
import { contentOf, idOf, refOf } from './case-ref';
import type { CaseRef } from './case-ref';

export interface CaseRun {
  given: Case;
  /** The build that it ran on. */
  stamp: string;
  result: RunResult;
  /** Whether its tensors were let go, to make room for those of later runs. */
  isTrimmed?: boolean;
}

const mostBytesKept = 256 * 2 ** 20;

export const bytesOf = (tensor: Tensor | undefined) =>
  Array.isArray(tensor?.data)
    ? tensor.data.reduce((sum, text) => sum + text.length + 1, 0)
    : (tensor?.data.length ?? 0);

const weightOf = ({ inputs, outputs }: RunResult) =>
  [...inputs, ...outputs.flatMap(({ tensor, expected }) => [tensor, expected])].reduce(
    (sum, tensor) => sum + bytesOf(tensor),
    0,
  );

/** What is said of a case goes where the case goes, when lines are added above it. */
function movedTo(run: CaseRun, given: Case): CaseRun {
  const { location } = given;
  const moves = (finding: Finding) =>
    finding.location.path === location?.path && !isDeepStrictEqual(finding.location, location);
  // A new result is sent to the page afresh, with all its tensors.
  if (!location || !run.result.findings.some(moves)) return { ...run, given };
  const findings = run.result.findings.map((each) => (moves(each) ? { ...each, location } : each));
  return { ...run, given, result: { ...run.result, findings } };
}

export type CaseResults = ReturnType<typeof createCaseResults>;

export function createCaseResults(budget = mostBytesKept) {
  const runs = new Map<string, CaseRun>();
  const weights = new Map<string, number>();
  const listeners = new Set<() => void>();
  const changed = () => listeners.forEach((listener) => listener());

  function drop(id: string): boolean {
    weights.delete(id);
    return runs.delete(id);
  }

  function trimAllBut(latest: string): void {
    let total = [...weights.values()].reduce((sum, weight) => sum + weight, 0);
    for (const [id, run] of runs) {
      if (total <= budget || id === latest) return;
      total -= weights.get(id) ?? 0;
      weights.delete(id);
      runs.set(id, { ...run, isTrimmed: true, result: { ...run.result, inputs: [], outputs: [] } });
    }
  }

  return {
    of: (ref: CaseRef) => runs.get(idOf(ref)),

    /** Several cases may meet one fault, which is listed once. */
    findings(): Finding[] {
      const all = [...runs.values()].flatMap(({ result }) => result.findings);
      const byFault = all.map((each) => [JSON.stringify([each.key, each.location]), each] as const);
      return [...new Map(byFault).values()];
    },

    record(run: CaseRun): void {
      const id = idOf(refOf(run.given));
      drop(id);
      runs.set(id, run);
      weights.set(id, weightOf(run.result));
      trimAllBut(id);
      changed();
    },

    /** Drops the results of the file's cases that have changed or gone. */
    followFile(file: string, latest: CasesFile | undefined): void {
      const cases = new Map(latest?.cases.map((each) => [each.name, each]));
      for (const [id, run] of runs) {
        if (refOf(run.given).file !== file) continue;
        const given = cases.get(run.given.name);
        if (given && contentOf(given) === contentOf(run.given)) runs.set(id, movedTo(run, given));
        else drop(id);
      }
      changed();
    },

    /** Drops the results of builds that are no more. */
    followBuilds(stampOf: (library: string) => string | undefined): void {
      const stale = [...runs].filter(([, run]) => stampOf(run.result.library) !== run.stamp);
      for (const [id] of stale) drop(id);
      if (stale.length > 0) changed();
    },

    onDidChange(listener: () => void) {
      listeners.add(listener);
      return { dispose: () => void listeners.delete(listener) };
    },
  };
}
