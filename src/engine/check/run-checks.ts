// Check Lifecycle: every check that a loaded library's kind has.
import type { CheckedLibrary, CheckName, CheckResult } from '../../data/check';
import type { LibraryEvidence } from '../../data/library-evidence';
import { whyNotChecked } from '../../rules/checks/check-result';
import { mergeFindings } from '../../rules/checks/merge-findings';
import { adviceAfter, survivesReload } from '../../rules/checks/unload-advice';
import { loaderOf } from '../load/load-library';
import type { Load } from '../load/load-library';
import { inspectionOf } from '../load/read-library';
import { nodeForChecks } from '../probe/plain-node';
import { checkNamesOf } from './check-names';
import { runCheck, usesHost } from './run-check';
import { Trials } from './trials';

/** The later ones use what the earlier learn: which operators run, and whether unloading is safe. */
const stages: CheckName[][] = [
  ['load-unload', 'register-twice', 'worker-thread'],
  ['process-exit', 'memory'],
];

/** `load` is absent when the library was not loaded. */
export async function runChecks(
  listed: LibraryEvidence,
  load: Load | undefined,
  onResult?: (result: CheckResult) => void,
): Promise<CheckedLibrary> {
  const inspection = inspectionOf(listed);
  const { library } = inspection;
  const reason = whyNotChecked(inspection);
  if (!load || reason !== undefined) {
    const results = checkNamesOf(library.kind).map((name): CheckResult => ({
      check: { library: library.path, name, status: 'skipped', reason },
      findings: [],
    }));
    for (const result of results) onResult?.(result);
    return { ...inspection, results, runs: [] };
  }

  const { checks, planChecks } = load.host;
  const plan = (await planChecks?.(loaderOf(load), listed)) ?? {};
  const context = {
    load: { ...load, node: await nodeForChecks() },
    listed,
    plan,
    trials: new Trials(plan.trials ?? []),
  };
  const results: CheckResult[] = [];
  for (const stage of stages) {
    const mayReload = survivesReload(library, results);
    const running = stage.flatMap((name) => {
      const needs = checks[name];
      return needs
        ? runCheck(context, name, needs, mayReload).then((result) => (onResult?.(result), result))
        : [];
    });
    results.push(...(await Promise.all(running)));
  }

  const wasUsed = results.some(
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
    runs: [],
    findings: mergeFindings(inspection.findings, results),
  };
}
