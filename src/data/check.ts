import type { Finding } from './finding';
import type { Library } from './library';

/** Each lifecycle check, and what it does. */
export const checkTitles = {
  'load-unload': 'Load, register and unload',
  'register-twice': 'Register twice',
  'worker-thread': 'Run on a worker thread, unload, end the thread',
  'process-exit': 'Exit while loaded',
  memory: 'Repeat, and watch memory',
};

export type CheckName = keyof typeof checkTitles;

export interface Check {
  library: string;
  name: CheckName;
  status: 'passed' | 'failed' | 'crashed' | 'timed-out' | 'skipped';
  /** Why it did not pass; or, if it did, what it saw and what it could not try. */
  reason?: string;
  /** For a skipped check, the part that would have let it run. */
  lacks?: 'runtime' | 'observer';
}

export interface CheckResult {
  check: Check;
  findings: Finding[];
}

/** A library with its checks. `findings` are those of the listing and of every check, once each. */
export interface Examination {
  library: Library;
  results: CheckResult[];
  findings: Finding[];
}
