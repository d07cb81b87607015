// Check Lifecycle: every check that a loaded library's kind has.
import type { CheckName, CheckResult, Examination } from '../../data/check';
import type { Finding } from '../../data/finding';
import type { Inspection, UnloadAdvice } from '../../data/library';
import type { LibraryEvidence } from '../../data/library-evidence';
import { profileOf } from '../../runtimes';
import { checkNamesOf } from './check-names';
import type { Load } from '../load/load-library';
import { nodeForChecks } from '../probe/plain-node';
import { chooseCheckRuntime, describeRuntime } from './check-runtime';
import { mergeFindings } from './merge-findings';
import { runCheck } from './run-check';
import { Trials } from './trials';

/** The later ones use what the earlier learn: which operators run, and whether unloading is safe. */
const stages: CheckName[][] = [
  ['load-unload', 'register-twice', 'worker-thread'],
  ['process-exit', 'memory'],
];

export interface ExamineOptions {
  distFolder: string;
  /** Absent when the library was not loaded. */
  load: Load | undefined;
  onResult?: (result: CheckResult) => void;
}

function unloadFaults(results: CheckResult[]): Finding[] {
  return mergeFindings([], results).filter(
    ({ rule, severity }) =>
      (rule === 'unsafe-unload' || rule === 'thread-context') && severity !== 'info',
  );
}

function adviceAfter(
  results: CheckResult[],
  advice: UnloadAdvice | undefined,
): UnloadAdvice | undefined {
  if (!advice) return undefined;
  const faults = unloadFaults(results).map(({ message }) => message);
  if (faults.length > 0)
    return {
      ...advice,
      verdict: 'unsafe',
      summary: 'Unsafe to unload',
      reasons: [...faults, ...advice.reasons],
    };

  const unloading = results.filter(
    ({ check }) => check.name === 'load-unload' || check.name === 'worker-thread',
  );
  if (advice.isPinned || unloading.some(({ check }) => check.status !== 'passed')) return advice;
  const pinned = results
    .flatMap(({ findings }) => findings)
    .find(({ rule }) => rule === 'stale-reload');
  const evidence =
    pinned?.message ??
    'The lifecycle checks found that it leaves no thread, key, handler or callback behind.';
  return { ...advice, reasons: [...advice.reasons, evidence] };
}

function whyNotChecked({ library, findings }: Inspection): string | undefined {
  if (library.status === 'not-loaded') return library.notes.join(' ');
  if (library.status !== 'loaded') return 'The library does not load.';
  return findings.some(({ rule }) => rule === 'op-lifetime')
    ? 'Its registration is dead on return, so any session would crash.'
    : undefined;
}

export async function examine(
  listed: LibraryEvidence,
  inspection: Inspection,
  { distFolder, load, onResult }: ExamineOptions,
): Promise<Examination> {
  const { library } = inspection;
  const offered = profileOf(library.kind)?.checks ?? {};
  const names = checkNamesOf(library.kind);
  const reason = whyNotChecked(inspection);
  if (!load || reason !== undefined) {
    const results = names.map((name): CheckResult => ({
      check: { library: library.path, name, status: 'skipped', reason },
      findings: [],
    }));
    for (const result of results) onResult?.(result);
    return { ...inspection, results };
  }

  const runtime =
    listed.runtime !== undefined ||
    listed.load?.runtime !== undefined ||
    Object.values(offered).some((needs) => needs.runtime)
      ? await chooseCheckRuntime(load)
      : {};
  const standard = profileOf(library.kind)?.trialOperators;
  const examiner = {
    distFolder,
    load: { ...load, node: await nodeForChecks() },
    listed,
    runtime,
    trials: standard ? new Trials(standard, true) : new Trials(library.operators),
  };
  const results: CheckResult[] = [];
  for (const stage of stages) {
    // Reloading a library that cannot be unloaded would only meet the same fault again.
    const mayReload =
      !library.unload?.isPinned &&
      results.every(({ check }) => check.name !== 'load-unload' || check.status === 'passed') &&
      unloadFaults(results).length === 0;
    const running = stage.flatMap((name) => {
      const needs = offered[name];
      return needs
        ? runCheck(examiner, name, needs, mayReload).then((result) => (onResult?.(result), result))
        : [];
    });
    results.push(...(await Promise.all(running)));
  }

  const wasUsed = results.some(
    ({ check }) =>
      check.status !== 'skipped' && (offered[check.name]?.runtime ?? listed.load?.runtime),
  );
  const notes =
    runtime.chosen && !runtime.lack && wasUsed
      ? [`Checked against ${describeRuntime(runtime.chosen)}.`]
      : [];
  return {
    library: {
      ...library,
      unload: adviceAfter(results, library.unload),
      notes: [...library.notes, ...notes],
    },
    results,
    findings: mergeFindings(inspection.findings, results),
  };
}
