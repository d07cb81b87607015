import type { Check } from './check';
import type { Finding, RuleId } from './finding';
import type { Library } from './library';
import type { CheckedModel } from './model-check';
import type { SelfTestStep } from './self-test';
import type { Trace } from './trace';

/** A file that could not be checked. */
export interface SkippedFile {
  path: string;
  reason: string;
}

export const skipLine = ({ path, reason }: SkippedFile) => `${path}: skipped: ${reason}`;

/** What `--format json` prints for every command but `rules` and `self-test`. */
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

/** What `opvet rules` prints. */
export interface RuleReport {
  schemaVersion: 1;
  rules: { id: RuleId; summary: string }[];
}

/** What `opvet self-test` prints. */
export interface SelfTestReport {
  schemaVersion: 1;
  steps: SelfTestStep[];
}

export type JsonOutput = Report | RuleReport | SelfTestReport;

export function createReport(parts: Partial<Omit<Report, 'schemaVersion'>>): Report {
  return { schemaVersion: 1, libraries: [], checks: [], findings: [], skipped: [], ...parts };
}
