// What the lifecycle checks know of one build, and how that changes the library's entry.
import type { CheckedLibrary, CheckResult } from '../../data/check';
import { mergeFindings } from '../../engine';
import type { Entry } from '../libraries/entry';

export interface CheckState {
  /** While the checks run, those that have ended. */
  progress?: CheckResult[];
  /** From the last time that they all ended. */
  checked?: CheckedLibrary;
}

export const isChecking = ({ checks }: Entry) => checks?.progress !== undefined;

/** The listing stays that of the latest load, which a rebuilt dependency may have changed. */
export function withChecks(entry: Entry, checks: CheckState | undefined): Entry {
  if (!checks) return entry;
  const { checked } = checks;
  const { library, findings: listed = [] } = entry.inspection ?? {};
  if (library?.status !== 'loaded' || checked?.library.status !== 'loaded')
    return { ...entry, checks };
  const { unload, notes } = checked.library;
  const findings = mergeFindings(listed, checked.results);
  const inspection = { library: { ...library, unload, notes }, findings };
  return { ...entry, checks, inspection };
}
