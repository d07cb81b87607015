import type { Ledger } from '../../lifecycle/ledger';
import type { Life } from '../../lifecycle/records';
import type { Site } from '../../data/incident';
import { barKinds } from '../../data/trace';
import type { Bar, Timeline } from '../../data/trace';

const lineOf = (site?: Site) => site?.places.find(({ location }) => location.line)?.location;

function barOf({ startedAt, endedAt, counts, ...life }: Life): Bar {
  return {
    ...life,
    startedAt: lineOf(startedAt),
    endedAt: lineOf(endedAt),
    counts: counts?.map(({ time, count, site }) => ({ time, count, location: lineOf(site) })),
  };
}

export function timelineOf({ duration, lives, born }: Ledger, marks: Timeline['marks']): Timeline {
  const bars = lives.map(barOf).sort((first, second) => first.id - second.id);
  const omitted = { ...born };
  for (const kind of barKinds)
    omitted[kind] = Math.max(0, born[kind] - bars.filter((bar) => bar.kind === kind).length);
  return { duration, bars, omitted, marks };
}
