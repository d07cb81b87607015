import type { Check } from './check';
import type { Finding } from './finding';
import type { Library } from './library';
import type { CheckedModel } from './model-check';
import type { Trace } from './trace';

/** A file that could not be checked. */
export interface SkippedFile {
  path: string;
  reason: string;
}

/** What `--format json` prints. */
export interface Report {
  schemaVersion: 1;
  libraries: Library[];
  checks: Check[];
  findings: Finding[];
  skipped: SkippedFile[];
  /** How many source files the source rules covered. */
  sourceFiles?: number;
  /** The model that was checked. */
  model?: CheckedModel;
  /** The program that was traced. */
  program?: Pick<Trace, 'command' | 'ending' | 'notes'>;
}

export function createReport(parts: Partial<Omit<Report, 'schemaVersion'>>): Report {
  return { schemaVersion: 1, libraries: [], checks: [], findings: [], skipped: [], ...parts };
}
