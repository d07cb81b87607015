// What the lifecycle checks know of one build, and how that changes the library's entry.
import { mergeFindings } from '../../engine/check/merge-findings';
import type { CheckResult, Examination } from '../../data/check';
import type { Entry } from '../libraries/entry';

export interface Checkup {
  /** While the checks run, those that have ended. */
  progress?: CheckResult[];
  /** From the last time that they all ended. */
  examination?: Examination;
}

export const isChecking = ({ checkup }: Entry) => checkup?.progress !== undefined;

/** The listing stays that of the latest load, which a rebuilt dependency may have changed. */
export function withCheckup(entry: Entry, checkup: Checkup | undefined): Entry {
  if (!checkup) return entry;
  const { examination } = checkup;
  const { library, findings: listed = [] } = entry.inspection ?? {};
  if (library?.status !== 'loaded' || examination?.library.status !== 'loaded')
    return { ...entry, checkup };
  const { unload, notes } = examination.library;
  const findings = mergeFindings(listed, examination.results);
  const inspection = { library: { ...library, unload, notes }, findings };
  return { ...entry, checkup, inspection };
}
