// Check Lifecycle: a run of each operator, and every check that a loaded library's kind has.
import type { CheckedLibrary, CheckName, CheckResult } from '../../data/check';
import type { LibraryEvidence } from '../../data/library-evidence';
import { whyNotChecked } from '../../rules/checks/check-result';
import { mergeFindings } from '../../rules/checks/merge-findings';
import { adviceAfter, survivesReload } from '../../rules/checks/unload-advice';
import { loaderOf } from '../load/load-library';
import type { Load } from '../load/load-library';
import { inspectionOf } from '../load/read-library';
import { checkNamesOf } from './check-names';
import { rowsOf } from './rows';
import { runCheck, usesHost } from './run-check';
import { planRuns, runOperators, withoutRunning } from './run-operators';
import type { CheckOptions } from './run-operators';
import { Trials, trialsOf } from './trials';

export type { CheckOptions };

/** The later ones use what the earlier learn: which operators go wrong, and whether unloading is safe. */
const stages: CheckName[][] = [
  ['load', 'load-unload', 'register-twice', 'session', 'worker-thread'],
  ['process-exit', 'memory'],
];

const noSession = 'No session can be made with this library registered.';

/** `load` is absent when the library was not loaded. */
export async function runChecks(
  listed: LibraryEvidence,
  load: Load | undefined,
  onResult?: (result: CheckResult) => void,
  options: CheckOptions = {},
): Promise<CheckedLibrary> {
  const inspection = inspectionOf(listed);
  const { library } = inspection;
  const { operators } = listed.library;
  const planned = await planRuns(listed, load, options);
  const reason = whyNotChecked(inspection);
  if (!load || reason !== undefined) {
    const results = checkNamesOf(library.kind).map((name): CheckResult => ({
      check: { library: library.path, name, status: 'skipped', reason },
      findings: [],
    }));
    for (const result of results) onResult?.(result);
    const runs = rowsOf(await runOperators(planned, listed), operators);
    return { ...inspection, results, runs };
  }

  const { checks, planChecks } = load.host;
  const plan = (await planChecks?.(loaderOf(load), listed)) ?? {};
  const runner = await load.host.runner?.();
  const report = (result: CheckResult) => (onResult?.(result), result);
  const context = { load, listed, plan };
  const session =
    checks.session && runCheck(context, 'session', checks.session, false).then(report);
  const isStopped = Promise.resolve(session).then((result) => result?.stopsRuns);
  const made = isStopped.then((stops) =>
    stops
      ? runOperators(withoutRunning(planned, library.path, noSession), listed)
      : runOperators(planned, listed, load),
  );
  const trials = made.then(async (runs) => {
    if (await isStopped) return noSession;
    return runner ? trialsOf(runs, operators, runner) : new Trials(plan.trials ?? []);
  });
  const results: CheckResult[] = [];
  for (const stage of stages) {
    const mayReload = survivesReload(library, results);
    const running = stage.flatMap((name) => {
      if (name === 'session') return session ?? [];
      const needs = checks[name];
      return needs ? runCheck({ ...context, trials }, name, needs, mayReload).then(report) : [];
    });
    const [ended] = await Promise.all([Promise.all(running), trials]);
    results.push(...ended);
  }
  const runs = rowsOf(await made, operators);

  const wasUsed =
    runs.some(({ status }) => status !== 'skipped') ||
    results.some(
      ({ check }) => check.status !== 'skipped' && usesHost(checks[check.name] ?? {}, listed),
    );
  const notes =
    plan.hostName && !plan.whyNoHost && wasUsed ? [`Checked against ${plan.hostName}.`] : [];
  return {
    library: {
      ...library,
      unload: library.unload && adviceAfter(results, library.unload),
      notes: [...library.notes, ...notes],
    },
    results,
    runs,
    findings: mergeFindings(inspection.findings, results, runs),
  };
}
