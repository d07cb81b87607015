import type { Finding, Location } from './finding';

export const barKinds = ['library', 'env', 'session', 'thread'] as const;
export type BarKind = (typeof barKinds)[number];

/** The life of one thing. Times are milliseconds into the run. */
export interface Bar {
  id: number;
  kind: BarKind;
  label: string;
  /** The process id. */
  process: number;
  start: number;
  /** Absent if it lasted as long as its process. */
  end?: number;
  startedAt?: Location;
  endedAt?: Location;
  /** For an Env, each change of its reference count. */
  counts?: { time: number; count: number; location?: Location }[];
}

export interface Timeline {
  duration: number;
  bars: Bar[];
  /** How many more there were of each kind. A bar that a finding is about is never left out. */
  omitted: Record<BarKind, number>;
  /** When each finding happened. `finding` is an index into the trace's findings. */
  marks: { finding: number; time: number; bar?: number }[];
}

/** One run of a program, as it is saved. It needs neither the program nor its journal to be shown. */
export interface Trace {
  format: 'opvet-trace';
  version: 1;
  command: string[];
  /** How the program ended, in words. */
  ending: string;
  /** What Opvet chose, and what it could not see. */
  notes: string[];
  findings: Finding[];
  /** The programs that were not watched, or not wholly. The first release saved no such list. */
  skipped?: { path: string; reason: string }[];
  timeline: Timeline;
}
