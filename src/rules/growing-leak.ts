import path from 'node:path';
import type { MemorySeries, Site } from '../data/incident';
import type { Rule } from './rule';
import { at, relatedTo } from './verdicts/about-run';
import type { Note } from './verdicts/about-run';

/** The least growth in one cycle, in bytes, that is told apart from the runtime's and the loader's own. */
export const smallestLeak = { run: 32, session: 32, registration: 1024, reload: 1024 };

/** A domain's list of its operators is commonly kept, and the runtime's own samples do so. */
const keptPerRegistered = 64;
const mostLines = 4;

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

/** Growth in rare steps, as a vector's, shows only over whole rounds. It must not have slowed in the last. */
function growthInSteps({ rounds, cycle }: MemorySeries): number | undefined {
  const [first = 0, second = 0, last = 0] = rounds.slice(-3);
  // These bytes are exact, and runs are many.
  const least = cycle === 'run' ? 1 : smallestLeak[cycle];
  return Math.min(first, second, last) >= least && last >= 0.9 * second ? last : undefined;
}

function leakIn(series: MemorySeries, operatorCount: number): number | undefined {
  const isAboutKernel = series.cycle === 'run' || series.cycle === 'session';
  const allowance = isAboutKernel ? 0 : operatorCount * keptPerRegistered;
  const steady = steadyGrowth(series, smallestLeak[series.cycle] + allowance);
  return steady ?? (isAboutKernel ? growthInSteps(series) : undefined);
}

/** The user's lines, the one that gains most first. Several stacks can lead through one line. */
function linesOf({ origins }: MemorySeries): { site: Site; bytes: number }[] {
  const lines = new Map<string, { site: Site; bytes: number }>();
  for (const { site, bytes } of origins) {
    const [place] = site.places;
    if (!place) continue;
    const name = place.location.path + at(site);
    const known = lines.get(name);
    lines.set(name, { site: known?.site ?? site, bytes: bytes + (known?.bytes ?? 0) });
  }
  return [...lines.values()].sort((first, second) => second.bytes - first.bytes);
}

function predicateOf({ cycle, cycles, operator = '' }: MemorySeries, size: string, where: string) {
  const still = `and still did after ${cycles} ${cycle}s`;
  return {
    run: `grows ${size} per run of ${operator}, ${still} of one session.${where} Free it before Compute returns, or give a cache a limit.`,
    session: `grows ${size} per session of ${operator}, while it stays loaded.${where} Free what the kernel allocates when it is destroyed.`,
    registration: `grows ${size} each time it is registered, while it stays loaded.${where} Create its operators and domains once.`,
    reload: `loses ${size} each time it is loaded and unloaded.${where} That matters only to a host that reloads it; free it in a destructor.`,
  }[cycle];
}

export const growingLeak: Rule = {
  id: 'growing-leak',
  summary: 'Memory grows with every cycle, after a warm-up.',
  memory(series, { path: library, operators }) {
    const { cycle, operator } = series;
    const bytes = leakIn(series, operators.length);
    if (bytes === undefined) return [];

    const lines = linesOf(series).slice(0, mostLines);
    const [main] = lines;
    const share = lines.length > 1 ? 'largest part' : 'memory';
    const where = main ? ` The ${share} is allocated${at(main.site)}.` : '';
    const location = main?.site.places[0]?.location ?? { path: library };
    const notes = lines.map((line): Note => [`Allocates ${sizeOf(line.bytes)} more`, line.site]);
    return [
      {
        about: operator ? `${cycle}:${operator}` : cycle,
        severity: cycle === 'reload' ? 'info' : 'warning',
        message: `${path.basename(library)} ${predicateOf(series, sizeOf(bytes), where)}`,
        location,
        related: notes.flatMap(relatedTo).filter((place) => place.location !== location),
        ...(operator && { operator }),
      },
    ];
  },
};
