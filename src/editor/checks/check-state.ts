// What the lifecycle checks know of one build, and how that changes the library's entry.
import type { CheckedLibrary, CheckResult } from '../../data/check';
import type { Finding } from '../../data/finding';
import { mergeFindings } from '../../engine';
import type { Entry } from '../libraries/entry';

export interface CheckState {
  /** While the checks run, those that have ended. */
  progress?: CheckResult[];
  /** From the last time that they all ended. */
  checked?: CheckedLibrary;
}

export const isChecking = ({ checks }: Entry) => checks?.progress !== undefined;

/** The listing stays that of the latest load. */
export function withChecks(entry: Entry, checks: CheckState | undefined): Entry {
  if (!checks) return entry;
  const { checked } = checks;
  const { library, findings: listed = [] } = entry.inspection ?? {};
  if (library?.status !== 'loaded' || checked?.library.status !== 'loaded')
    return { ...entry, checks };
  const { unload, notes } = checked.library;
  const findings = mergeFindings(listed, checked.results, checked.runs);
  const inspection = { library: { ...library, unload, notes }, findings };
  return { ...entry, checks, inspection };
}

/** Once a cases file has changed, what the checks said at its lines may be mended, or misplaced. */
export function withoutFindingsIn(checked: CheckedLibrary, file: string): CheckedLibrary {
  const without = <Holder extends { findings: Finding[] }>(holder: Holder): Holder => ({
    ...holder,
    findings: holder.findings.filter(({ location }) => location.path !== file),
  });
  return without({ ...checked, runs: checked.runs.map(without) });
}
