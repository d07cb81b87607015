import { unknownKind } from '../../data/library';
import type { Inspection, UnloadAdvice } from '../../data/library';
import type { LibraryChanges } from '../changes/baselines';
import type { CheckState } from '../checks/check-state';
import type { HeldRun } from './remembered';

/** One library as the editor shows it. An entry is replaced, never changed. */
export interface Entry {
  /** With symbolic links resolved. */
  path: string;
  /** Whether it was asked for, and so follows its rebuilds. Otherwise it was only discovered. */
  followed: boolean;
  loading?: boolean;
  /** Absent until the first result, and when there is no file to read. */
  inspection?: Inspection;
  /** What an earlier build advised, for when the file is gone. */
  lastUnload?: UnloadAdvice;
  /** The lifecycle checks of this build, running or done. */
  checks?: CheckState;
  /** How it differs from another build. Only the view adds this. */
  compared?: LibraryChanges;
  /** Why a followed library has not run. */
  paused?: HeldRun['outcome'] | 'missing' | 'rebuilding' | 'untrusted';
  /** Why Opvet could not do the job, when the library is not to blame. */
  error?: string;
}

/** A discovered plugin fails without running only if it is for another system, which is no fault. */
export function isForeign({ followed, inspection }: Entry): boolean {
  const { status, kind } = inspection?.library ?? {};
  return !followed && status === 'failed' && kind !== unknownKind;
}
