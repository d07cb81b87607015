import type { Change, Timing } from './change';
import type { Check } from './check';
import type { Finding, RuleId } from './finding';
import type { Library } from './library';
import type { CheckedModel } from './model-check';
import type { OperatorJson } from './operator';
import type { RunJson, RunResult } from './run';
import type { Trace } from './trace';

/** A file, or a part of one, that could not be checked. */
export interface SkippedFile {
  path: string;
  /** Where the part starts. The rest of such a file was checked. */
  line?: number;
  reason: string;
}

export type SkippedLine = Required<Omit<SkippedFile, 'path'>>;

export const skipLine = ({ path, line, reason }: SkippedFile) =>
  `${path}${line ? `:${line}` : ''}: skipped: ${reason}`;

/** Notes, without those that `skipped` has word for word. */
export const unlistedNotes = (notes: string[] | undefined, { skipped }: Report) =>
  notes?.filter((note) => !skipped.some(({ reason }) => reason === note)) ?? [];

/** Whether a run neither passed nor was found at fault: it was skipped, or its inputs were refused. */
export const isUnjudged = ({ status, findings }: RunResult) =>
  status !== 'passed' && findings.every(({ severity }) => severity === 'info');

/** The result of every command but `rules` and `self-test`. */
export interface Report {
  schemaVersion: 1;
  libraries: Library[];
  checks: Check[];
  findings: Finding[];
  skipped: SkippedFile[];
  /** Why the job was not done as asked, so that it is no pass. Absent when it was. */
  incomplete?: string;
  /** How many findings a severity of `off` or an ignore comment left out. Absent for none. */
  hidden?: number;
  /** The opvet.json that was used. */
  configuration?: string;
  /** How many source files the source rules covered. */
  sourceFiles?: number;
  /** Each run of an operator or a model, for `run` and `check`. */
  runs?: RunResult[];
  /** The files that outputs were saved in. */
  saved?: string[];
  /** The first of `models`. */
  model?: CheckedModel;
  /** The models that were checked. */
  models?: CheckedModel[];
  /** For `--against`: the runtimes that its checks and runs name. */
  runtimes?: { name: string; path: string }[];
  /** For `diff`: the two builds, and how many libraries they have between them. The report lists the new ones. */
  compared?: { old: string; new: string; libraries: number };
  /** For `diff`: what the new build adds, removes and changes. */
  changes?: Change[];
  /** For `diff`: each case or model that both builds ran. */
  timings?: Timing[];
  /** The program that was traced. */
  program?: Pick<Trace, 'command' | 'ending' | 'notes'>;
}

export interface LibraryJson extends Omit<Library, 'operators'> {
  operators: OperatorJson[];
}

/** What `--format json` prints for a report. */
export interface ReportJson extends Omit<Report, 'libraries' | 'runs' | 'changes'> {
  libraries: LibraryJson[];
  /** For `diff`: what the new build adds, removes and changes. */
  changes?: Omit<Change, 'about' | 'savedIn'>[];
  /** Each run of an operator or a model, for `run` and `check`. */
  runs?: RunJson[];
}

/** What `opvet rules` prints. */
export interface RuleReport {
  schemaVersion: 1;
  rules: { id: RuleId; summary: string }[];
}

/** One thing that must work before any plugin can be loaded or checked. */
export interface SelfTestStep {
  name: 'package' | 'native-module' | 'probe' | 'settings' | 'observer' | 'node';
  status: 'passed' | 'failed' | 'skipped';
  /** Whole sentences: what was seen, or what is wrong and what to do. */
  detail: string;
}

/** What `opvet self-test` prints. */
export interface SelfTestReport {
  schemaVersion: 1;
  steps: SelfTestStep[];
}

export type JsonOutput = ReportJson | RuleReport | SelfTestReport;

export function createReport(parts: Partial<Omit<Report, 'schemaVersion'>>): Report {
  return { schemaVersion: 1, libraries: [], checks: [], findings: [], skipped: [], ...parts };
}
