import type { LibraryEvidence } from '../data/library-evidence';
import type { RunRequest } from '../data/run';
import type { CheckPlan, PluginLoader } from './host';

/** How a runtime runs its operators. */
export interface Runner {
  /** The real host to run on, or why there is none. */
  planHost(loader: PluginLoader, listed: LibraryEvidence): Omit<CheckPlan, 'trials'>;
  /** Why this request cannot be run, in a sentence. */
  excuse(request: RunRequest): string | undefined;
  /** What its driver is told of the request's subject. `store` saves bytes, and gives their file. */
  subjectOf(request: RunRequest, store: (bytes: Uint8Array) => string): unknown;
  /** The request as a lifecycle check's `Trial.input`. Undefined if its tensors are too large to repeat. */
  trialInput(request: Pick<RunRequest, 'subject' | 'inputs'>): unknown;
}
