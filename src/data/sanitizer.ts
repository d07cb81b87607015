// What a sanitizer that the user built in has reported.
import type { Location } from './finding';
import type { Site } from './incident';
import type { ProbeRecord } from './probe';

export interface SanitizerReport {
  /** Such as AddressSanitizer. */
  tool: string;
  /** The tool's name for the fault, such as heap-buffer-overflow, data race, undefined-behavior or leak. */
  fault: string;
  access?: 'read' | 'write';
  /** One line in the tool's words, without the addresses that differ between runs. It may be empty. */
  message: string;
  /** Has no frames if the tool printed none, or none with a module. */
  site: Site;
  /** Its other stacks, such as where a block was freed. `what` is a clause that "here" can follow. */
  others: { what: string; site: Site }[];
  /** Where UndefinedBehaviorSanitizer says that it is. The path is spelled as the compiler got it. */
  statedAt?: Location;
  /** Whether the host called the faulty code. It is set with the places. */
  isInKernel?: boolean;
  /** The start of the report, as it was printed. */
  text: string;
}

/** A record that says what the probe does next: a step, a stage of a run, or the learning of attributes. */
export type Milestone = Extract<ProbeRecord, { type: 'step' | 'run-stage' | 'listed' }>;

export const isMilestone = (entry: ProbeRecord): entry is Milestone =>
  entry.type === 'step' || entry.type === 'run-stage' || entry.type === 'listed';

/** A report from the probe. */
export interface StepReport extends SanitizerReport {
  /** The last milestone before it: the very record, of those that its child journalled. */
  after?: Milestone;
}

/** A report from a traced process. */
export interface TimedReport {
  report: SanitizerReport;
  /** The process's executable. */
  program: string;
  /** Milliseconds into the run. */
  time: number;
}

/**
 * With this variable set, the probe prints `mark` at each milestone, so that a report can be given its own.
 * After `mute`, only reports are wanted of what it prints.
 */
export const stepMarking = { variable: 'OPVET_MARK_STEPS', mark: '\x1e', mute: '\x1f' };
