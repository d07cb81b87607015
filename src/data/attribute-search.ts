// Learning attributes by watching kernels being created: what the engine and its child tell each other.
import type { AttributeType, Operator } from './operator';

/** A kernel's request. It has no type while the kernel has only looked the name up. */
export interface Ask {
  name: string;
  type?: AttributeType;
  isGiven: boolean;
}

/** One call of a plugin, with some attributes made up and some withheld. */
export interface Attempt {
  asks: Ask[];
  /** It is `unanswered` if it called a host function that was not there. */
  outcome: 'accepted' | 'refused' | 'aborted' | 'crashed' | 'exited' | 'hung' | 'unanswered';
  /** The plugin's message, or the name of that function. */
  text?: string;
  /** Whether the kernel kept a way to ask for attributes later. */
  mayAskLater?: boolean;
}

export type Faults = Record<string, Attempt>;

export type Learnt = Pick<Operator, 'attributes' | 'acceptedValues' | 'unknownAttributes'>;

/** What a child is to learn once its listing is whole. */
export interface AttributeOrder {
  /** Indexes into the listing. Absent for all. */
  operators?: number[];
  /** How long one attempt may take. */
  seconds: number;
  /** Whether to end after an operator that crashed, which may have damaged the others' memory. */
  isolatesCrashes: boolean;
  /** The first operator's attempts that did not return in earlier children, by their keys. */
  faults?: Faults;
  /**
   * Set when the first operator has ended a child. Each of its attempts is then journalled, and the
   * child ends at the first that does not return.
   */
  isCareful?: boolean;
  /** What the runtime's folder tells its driver of each of `operators`, when the host is real. */
  hostInputs?: unknown[];
}

export type AttributeRecord =
  /** The listing is whole. Nothing from here on is evidence against the library. */
  | { type: 'listed' }
  | { type: 'attributes'; operator: number; learnt: Learnt; needsHost?: true }
  /** An end from here on need not be the fault of the operator's first attempt. */
  | { type: 'attempting'; operator: number }
  | { type: 'attempt'; key: string }
  | { type: 'ask'; ask: Ask }
  | { type: 'attempt-ended'; attempt: Attempt }
  /** The child ends of its own accord, and the next operator is not to blame. */
  | { type: 'worn-out'; faults: Faults };
