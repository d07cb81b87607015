import path from 'node:path';
import type { MemorySeries, Origin } from '../data/incident';
import { qualifiedName } from '../data/operator';
import { howToSet } from '../data/setting-names';
import type { Rule } from './rule';
import { at, relatedTo } from './verdicts/about-run';
import type { Note } from './verdicts/about-run';

/** The least growth in one cycle, in bytes, that is told apart from the runtime's and the loader's own. */
export const smallestLeak = { run: 32, session: 32, registration: 1024, reload: 1024 };

/** A domain's list of its operators is commonly kept, and the runtime's own samples do so. */
const keptPerRegistered = 64;
const mostLines = 4;
const runsToFillCache = 1024;

export function sizeOf(bytes: number): string {
  if (bytes < 1000) return `${Math.round(bytes)} byte${Math.round(bytes) === 1 ? '' : 's'}`;
  const [amount, unit] = bytes < 1024 ** 2 ? [bytes / 1024, 'kB'] : [bytes / 1024 ** 2, 'MB'];
  return `${Number(amount.toFixed(amount < 10 ? 1 : 0))} ${unit}`;
}

/** The usual growth of a cycle after the warm-up, if at least three cycles in four grow by `least`. */
function steadyGrowth({ growth }: MemorySeries, least: number): number | undefined {
  const settled = growth.slice(growth.length / 4).sort((first, second) => first - second);
  const quantile = (share: number) => settled[Math.floor(settled.length * share)] ?? 0;
  return quantile(0.25) >= least ? quantile(0.5) : undefined;
}

/**
 * The plugin's own bytes over whole rounds. They show growth in rare steps, as a vector's, and
 * growth that other threads' frees hide. It must not have slowed in the last round.
 */
function growthInRounds({ rounds }: MemorySeries, least: number): number | undefined {
  const [first = 0, second = 0, last = 0] = rounds.slice(-3);
  return Math.min(first, second, last) >= least && last >= 0.9 * second ? last : undefined;
}

function leakIn(series: MemorySeries, operatorCount: number): number | undefined {
  const isAboutKernel = series.cycle === 'run' || series.cycle === 'session';
  const allowance = isAboutKernel ? 0 : operatorCount * keptPerRegistered;
  const least = smallestLeak[series.cycle] + allowance;
  // A round's bytes are exact, and runs are many.
  return steadyGrowth(series, least) ?? growthInRounds(series, series.cycle === 'run' ? 1 : least);
}

/** The user's lines: first what outlasts the session, then what gains most. Several stacks can lead through one line. */
function linesOf({ origins }: MemorySeries): Origin[] {
  const lines = new Map<string, Origin>();
  for (const origin of origins) {
    const { site, bytes } = origin;
    const [place] = site.places;
    if (!place) continue;
    const name = place.location.path + at(site);
    const known = lines.get(name);
    lines.set(name, { ...(known ?? origin), bytes: bytes + (known?.bytes ?? 0) });
  }
  return [...lines.values()].sort(
    (first, second) =>
      Number(first.isFreedAtEnd) - Number(second.isFreedAtEnd) || second.bytes - first.bytes,
  );
}

const isFreedWithSession = ({ origins }: MemorySeries) =>
  origins.length > 0 && origins.every((origin) => origin.isFreedAtEnd);

/** Time ran out early, and the kernel does own the memory. */
const mayBeCache = (series: MemorySeries) =>
  isFreedWithSession(series) && series.cycles < runsToFillCache;

function adviceOnRuns(series: MemorySeries): string {
  if (mayBeCache(series))
    return `It is freed with the session, so it may be a cache that had no time to fill. To look for longer, raise ${howToSet('timeoutSeconds')}.`;
  return isFreedWithSession(series)
    ? 'It is freed only with the session. Give it a limit.'
    : 'Free it before Compute returns, or give a cache a limit.';
}

function predicateOf(series: MemorySeries, operator: string, size: string, where: string): string {
  return {
    run: `grows ${size} per run of ${operator}, and still did after ${series.cycles} runs of one session.${where} ${adviceOnRuns(series)}`,
    session: `grows ${size} per session of ${operator}, while it stays loaded.${where} Free what the kernel allocates when it is destroyed.`,
    registration: `grows ${size} each time it is registered, while it stays loaded.${where} Create its operators and domains once.`,
    reload: `loses ${size} each time it is loaded and unloaded.${where} That matters only to a host that reloads it; free it in a destructor.`,
  }[series.cycle];
}

export const growingLeak: Rule = {
  id: 'growing-leak',
  summary: 'Memory grows with every cycle, after a warm-up.',
  memory(series, { path: library, operators }) {
    const { cycle } = series;
    const operator = series.operator === undefined ? undefined : operators[series.operator];
    const bytes = leakIn(series, operators.length);
    if (bytes === undefined) return [];

    const lines = linesOf(series).slice(0, mostLines);
    const [main] = lines;
    const share = lines.length > 1 ? 'Some of it' : 'The memory';
    const where = main ? ` ${share} is allocated${at(main.site)}.` : '';
    const location = main?.site.places[0]?.location ?? { path: library };
    const notes = lines.map((line): Note => [`Allocates ${sizeOf(line.bytes)} more`, line.site]);
    return [
      {
        about: operator ? `${cycle}:${operator.name}` : cycle,
        severity: cycle === 'reload' || mayBeCache(series) ? 'info' : 'warning',
        message: `${path.basename(library)} ${predicateOf(series, operator?.name ?? '', sizeOf(bytes), where)}`,
        location,
        related: notes.flatMap(relatedTo).filter((place) => place.location !== location),
        ...(operator && { operator: qualifiedName(operator) }),
      },
    ];
  },
};
