// The rows of a timeline and its two axes, as plain data.
import type { Location, Severity } from '../../data/finding';
import { barKinds } from '../../data/trace';
import type { Bar, BarKind, Trace } from '../../data/trace';

/** A moment on a row, which the keyboard can reach and a click opens. */
export interface Moment {
  time: number;
  text: string;
  location?: Location;
  /** An Env's references from this moment on. */
  count?: number;
  finding?: { index: number; severity: Severity };
}

export interface Lane {
  label: string;
  /** Absent from the lane for findings that belong to no bar. */
  bar?: Bar;
  moments: Moment[];
}

export interface Section {
  title: string;
  lanes: Lane[];
  omitted: number;
}

const wording: Record<BarKind, { title: string; start: string; end: string }> = {
  library: { title: 'Libraries', start: 'Loaded', end: 'Unloaded' },
  env: { title: 'Envs', start: 'Created', end: 'Destroyed' },
  session: { title: 'Sessions', start: 'Created', end: 'Released' },
  thread: { title: 'Threads', start: 'Started', end: 'Ended' },
};

function lifeOf({ kind, start, startedAt, end, endedAt, counts = [] }: Bar): Moment[] {
  const changes = counts
    .map(({ time, count, location }, index) => {
      const verb = count > (counts[index - 1]?.count ?? 0) ? 'Created' : 'Released';
      return { time, count, location, text: `${verb}, count ${count}` };
    })
    .filter(({ count }) => count > 0 || end === undefined);
  const first = { time: start, text: wording[kind].start, location: startedAt };
  const last = end === undefined ? [] : [{ time: end, text: wording[kind].end, location: endedAt }];
  return [...(changes.length > 0 ? changes : [first]), ...last];
}

export function sectionsOf({ findings, timeline: { bars, marks, omitted } }: Trace): Section[] {
  const ids = new Set(bars.map(({ id }) => id));
  const faults = new Map<number | undefined, Moment[]>();
  for (const { finding: index, time, bar } of marks) {
    const finding = findings[index];
    if (!finding) continue;
    const { rule, severity, location } = finding;
    const text = `Finding ${index + 1}, ${severity} ${rule}`;
    const owner = bar !== undefined && ids.has(bar) ? bar : undefined;
    const moment = { time, text, location, finding: { index, severity } };
    faults.set(owner, [...(faults.get(owner) ?? []), moment]);
  }

  const hasSeveralProcesses = new Set(bars.map(({ process }) => process)).size > 1;
  const inOrder = (moments: Moment[] = []) => moments.toSorted((a, b) => a.time - b.time);
  const laneOf = (bar: Bar): Lane => ({
    label: hasSeveralProcesses ? `${bar.label} · pid ${bar.process}` : bar.label,
    bar,
    moments: inOrder([...lifeOf(bar), ...(faults.get(bar.id) ?? [])]),
  });

  const loose = inOrder(faults.get(undefined));
  return [
    {
      title: 'Program',
      lanes: loose.length > 0 ? [{ label: 'Other findings', moments: loose }] : [],
      omitted: 0,
    },
    ...barKinds.map((kind) => ({
      title: wording[kind].title,
      lanes: bars.filter((bar) => bar.kind === kind).map(laneOf),
      omitted: omitted[kind],
    })),
  ].filter((section) => section.lanes.length > 0 || section.omitted > 0);
}

/** Positions run from 0 to 1. */
export interface Axis {
  positionOf(time: number): number;
  /** At most `most` times to label, evenly spaced. */
  ticks(most: number): number[];
}

export function timeAxis(duration: number): Axis {
  const span = duration > 0 ? duration : 1;
  return {
    positionOf: (time) => Math.min(1, Math.max(0, time / span)),
    ticks(most) {
      const power = 10 ** Math.floor(Math.log10(span / most));
      const step = power * ([1, 2, 5].find((each) => span / (each * power) <= most) ?? 10);
      const count = Math.min(most, Math.ceil(span / step));
      return Array.from({ length: count }, (_, index) => index * step);
    },
  };
}

/** Gives each moment the same room, so that a burst in a long run can be read. */
export function orderAxis(sections: Section[], duration: number): Axis {
  const moments = sections.flatMap(({ lanes }) => lanes.flatMap((lane) => lane.moments));
  const times = [...new Set([0, duration, ...moments.map(({ time }) => time)])].sort(
    (a, b) => a - b,
  );
  const ranks = new Map(times.map((time, rank) => [time, rank]));
  const steps = Math.max(1, times.length - 1);
  return {
    positionOf: (time) => (ranks.get(time) ?? 0) / steps,
    ticks(most) {
      const stride = Math.ceil(steps / most);
      return times.filter((_, rank) => rank % stride === 0 && rank < steps);
    },
  };
}

/** To the microsecond, which is what tells neighbouring moments apart. */
export function formatTime(milliseconds: number): string {
  return `${milliseconds.toLocaleString('en', { maximumFractionDigits: 3 })} ms`;
}

export function formatPlace({ path, line }: Location): string {
  const name = path.split(/[\\/]/).at(-1) ?? path;
  return line === undefined ? name : `${name}:${line}`;
}
