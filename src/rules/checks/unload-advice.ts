// What the checks tell of whether a host may unload a library.
import type { CheckResult } from '../../data/check';
import type { Finding } from '../../data/finding';
import type { Library, UnloadAdvice } from '../../data/library';
import { mergeFindings } from './merge-findings';

function leftBehind(results: CheckResult[]): Finding[] {
  return mergeFindings([], results).filter(
    ({ rule }) => rule === 'unsafe-unload' || rule === 'thread-context',
  );
}

const isHarmful = ({ severity }: Finding) => severity !== 'info';

/** Reloading a library that cannot be unloaded would only meet the same fault again. */
export function survivesReload({ unload }: Library, results: CheckResult[]): boolean {
  return (
    !unload?.isPinned &&
    results.every(({ check }) => check.name !== 'load-unload' || check.status === 'passed') &&
    !leftBehind(results).some(isHarmful)
  );
}

export function adviceAfter(results: CheckResult[], advice: UnloadAdvice): UnloadAdvice {
  const left = leftBehind(results);
  const faults = left.filter(isHarmful).map(({ message }) => message);
  if (faults.length > 0) {
    const reasons = [...faults, ...advice.reasons];
    return { ...advice, verdict: 'unsafe', summary: 'Unsafe to unload', reasons };
  }

  const unloading = results.filter(
    ({ check }) => check.name === 'load-unload' || check.name === 'worker-thread',
  );
  if (advice.isPinned || unloading.some(({ check }) => check.status !== 'passed')) return advice;
  const hint =
    results.flatMap(({ findings }) => findings).find(({ rule }) => rule === 'stale-reload') ??
    left[0];
  const seen =
    hint?.message ??
    'The lifecycle checks found that it leaves no thread, key, handler or callback behind.';
  return { ...advice, reasons: [...advice.reasons, seen] };
}
