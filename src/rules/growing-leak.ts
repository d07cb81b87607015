import path from 'node:path';
import type { MemorySeries } from '../data/incident';
import type { Rule } from './rule';

/** The least growth in one cycle, in bytes, that is told apart from the runtime's and the loader's own. */
export const smallestLeak = { session: 32, registration: 1024, reload: 1024 };

/** A domain's list of its operators is commonly kept, and the runtime's own samples do so. */
const keptPerRegistered = 64;

export function sizeOf(bytes: number): string {
  if (bytes < 1000) return `${Math.round(bytes)} bytes`;
  const [amount, unit] = bytes < 1024 ** 2 ? [bytes / 1024, 'kB'] : [bytes / 1024 ** 2, 'MB'];
  return `${Number(amount.toFixed(amount < 10 ? 1 : 0))} ${unit}`;
}

/** The usual growth of a cycle after the warm-up, if at least three cycles in four grow by `least`. */
function steadyGrowth({ growth }: MemorySeries, least: number): number | undefined {
  const settled = growth.slice(growth.length / 4).sort((first, second) => first - second);
  const quantile = (share: number) => settled[Math.floor(settled.length * share)] ?? 0;
  return quantile(0.25) >= least ? quantile(0.5) : undefined;
}

export const growingLeak: Rule = {
  id: 'growing-leak',
  summary: 'Memory grows with every cycle, after a warm-up.',
  memory(series, { path: library, operators }) {
    const { cycle, operator = '' } = series;
    const allowance = cycle === 'session' ? 0 : operators.length * keptPerRegistered;
    const bytes = steadyGrowth(series, smallestLeak[cycle] + allowance);
    if (bytes === undefined) return [];
    const size = sizeOf(bytes);
    const predicate = {
      session: `grows ${size} per session of ${operator}, while it stays loaded. Free what the kernel allocates when it is destroyed.`,
      registration: `grows ${size} each time it is registered, while it stays loaded. Create its operators and domains once.`,
      reload: `loses ${size} each time it is loaded and unloaded. That matters only to a host that reloads it; free it in a destructor.`,
    }[cycle];
    const severity = cycle === 'reload' ? 'info' : 'warning';
    return [
      {
        about: operator ? `${cycle}:${operator}` : cycle,
        severity,
        message: `${path.basename(library)} ${predicate}`,
        location: { path: library },
        related: [],
      },
    ];
  },
};
