import type { Finding } from './finding';
import type { Incident, MemorySeries } from './incident';
import type { Library } from './library';
import type { Ending, LibraryEvidence, Listing } from './library-evidence';
import type { RunResult } from './run';

/** Each lifecycle check, and what it does. */
export const checkTitles = {
  load: 'Load and register',
  'load-unload': 'Load, register and unload',
  'register-twice': 'Register twice',
  session: 'Make a session of built-in operators',
  'worker-thread': 'Run on a worker thread, unload, end the thread',
  'process-exit': 'Exit while loaded',
  memory: 'Repeat, and watch memory',
};

export type CheckName = keyof typeof checkTitles;

export interface Check {
  library: string;
  name: CheckName;
  /** With `--against`, the name of the runtime that it was done on. */
  runtime?: string;
  status: 'passed' | 'failed' | 'crashed' | 'timed-out' | 'skipped';
  /** Why it did not pass; or, if it did, what it saw and what it could not try. */
  reason?: string;
  /** For a check that went wrong, the key of the finding that says why. */
  finding?: string;
  /** For a skipped check, the part that would have let it run. */
  lacks?: 'runtime' | 'observer';
}

export interface CheckResult {
  check: Check;
  findings: Finding[];
  /** Set if the host can make no session at all, so that nothing can be run. */
  stopsRuns?: true;
}

/** Whether the kernel gave its outputs, whatever else is wrong with it. */
export const ranToItsEnd = ({ status, outputs }: RunResult) =>
  (status === 'passed' || status === 'failed') && outputs.some(({ tensor }) => tensor);

export const hasAlarm = ({ findings }: RunResult) =>
  findings.some(({ severity }) => severity !== 'info');

/** A kernel that only crashed on guesses has shown nothing, good or bad. */
export const wasRun = (run: RunResult) => ranToItsEnd(run) || hasAlarm(run);

/** A case that did not run, and no finding says so. */
export const wasRefused = (run: RunResult) =>
  run.inputsFrom === 'user' && run.status !== 'skipped' && !wasRun(run);

export interface OperatorsRun {
  ran: number;
  total: number;
  /** Those that this check left out, though their own rows say that they ran. */
  leftOut: { name: string; why: string }[];
}

/** What one check saw. Whether that is a pass is for the rules to say. */
export interface CheckEvidence {
  name: CheckName;
  listed: LibraryEvidence;
  /** How the check's own load went. */
  listing: Listing;
  /** How its child really ended, also in a step that a plugin need not survive. */
  ending: Ending;
  incidents: Incident[];
  memory: MemorySeries[];
  /** The bytes that loading the library allocated. */
  loadSize?: number;
  /** Which operators were run, for a check that runs some. */
  operators?: OperatorsRun;
  /** What the observer could not have seen. */
  caveat?: string;
}

/** A library with its checks. `findings` are those of the listing, the runs and the checks, once each. */
export interface CheckedLibrary {
  library: Library;
  results: CheckResult[];
  /** At least one for each operator, in the order of the listing. */
  runs: RunResult[];
  findings: Finding[];
}
