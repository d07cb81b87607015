// Runs cases on one library.
import type { Case } from '../../data/case';
import { InputError } from '../../data/input-error';
import type { LibraryEvidence } from '../../data/library-evidence';
import type { RunResult } from '../../data/run';
import { whyNotChecked } from '../../rules/checks/check-result';
import type { Load } from '../load/load-library';
import { inspectionOf } from '../load/read-library';
import { prepareCase } from './prepare-case';
import type { PreparedRun } from './prepare-case';
import { runKernels } from './run-kernels';

export interface ListedLibrary {
  evidence: LibraryEvidence;
  /** Absent when the library was not loaded. */
  load?: Load;
}

/** Why none of a library's operators can be run. */
export function whyNotRun({ evidence, load }: ListedLibrary): string | undefined {
  const reason = whyNotChecked(inspectionOf(evidence));
  if (reason !== undefined || load?.host.runner) return reason;
  return `Opvet does not run the operators of ${evidence.library.runtime ?? 'this kind of'} plugins.`;
}

export function skippedRun(
  library: string,
  { operator, name }: Pick<Case, 'operator' | 'name'>,
  reason: string,
): RunResult {
  const nothing = { inputs: [], outputs: [], findings: [] };
  return { library, operator, case: name || undefined, status: 'skipped', reason, ...nothing };
}

/** One result for each, in order. A run that is already a result is passed on. */
export async function runPrepared(
  { evidence, load }: ListedLibrary,
  runs: (PreparedRun | RunResult)[],
  onResult?: (result: RunResult) => void,
): Promise<RunResult[]> {
  const prepared = runs.filter((run) => 'request' in run);
  const finished = new Map<PreparedRun, RunResult>();
  for (const run of runs) if (!('request' in run)) onResult?.(run);
  const finish = (result: RunResult, index: number) => {
    const run = prepared[index];
    if (!run || finished.has(run)) return;
    const whole = run.finish(result);
    finished.set(run, whole);
    onResult?.(whole);
  };
  if (load && prepared.length > 0) {
    const requests = prepared.map(({ request }) => request);
    (await runKernels(load, evidence, requests, finish)).forEach(finish);
  }
  return runs.flatMap((run) => ('request' in run ? (finished.get(run) ?? []) : run));
}

/** A case with a mistake is a skipped run, with that as its reason. */
export function prepareCases(listed: ListedLibrary, cases: Case[]): (PreparedRun | RunResult)[] {
  const { path, operators } = listed.evidence.library;
  const reason = whyNotRun(listed);
  return cases.map((given) => {
    if (reason !== undefined) return skippedRun(path, given, reason);
    try {
      return prepareCase(given, operators, path, listed.load?.settings);
    } catch (error) {
      if (error instanceof InputError) return skippedRun(path, given, error.message);
      throw error;
    }
  });
}

export const runCases = (
  listed: ListedLibrary,
  cases: Case[],
  onResult?: (result: RunResult) => void,
) => runPrepared(listed, prepareCases(listed, cases), onResult);
