// Repeats a cycle in rounds that double, and measures what native code keeps of the C heap.
import type { MemorySeries } from '../../data/incident';
import { record } from '../journal';
import type { Pointer } from '../native';
import { watchOrigins } from './heap-origins';
import { heapSizeReader } from './heap-size';

/**
 * A series that does not grow ends at `usual`. A cache grows for a while too, so one that does goes
 * on to `most`.
 */
const lengths = {
  runs: { usual: 256, most: 16_384, slowMilliseconds: 150 },
  others: { usual: 32, most: 1280, slowMilliseconds: 25 },
};
const fewestCycles = 8;
/** Where it ends if it does not grow, and has used `slowMilliseconds` of processor time. */
const slowCycles = 16;
const measuredCycles = 32;
const mostGrowth = 256 * 2 ** 20;
const mostOrigins = 16;

type Subject = Pick<MemorySeries, 'cycle' | 'operator'>;

const sum = (values: Iterable<number>) => [...values].reduce((total, value) => total + value, 0);

function isHeapGrowing({ growth, cycles }: MemorySeries): boolean {
  const recent = growth.slice(-cycles / 2);
  return recent.filter((bytes) => bytes > 0).length > recent.length / 2;
}

function processorMilliseconds(): number {
  const { user, system } = process.cpuUsage();
  return (user + system) / 1000;
}

export class HeapMeter {
  private readonly inUse = heapSizeReader();
  private readonly origins = watchOrigins();
  private readonly deadline: number;

  /** Make it before the plugin is loaded. After `seconds`, a series gets only a few cycles. */
  constructor(seconds: number) {
    this.deadline = performance.now() + seconds * 1000;
  }

  /** What `work` gives, and the bytes that the plugin keeps from it. */
  measure<T>(work: () => T): [result: T, bytes: number] {
    // The heap's size also falls whenever Node's other threads free memory.
    const held = () => (this.origins ? sum(this.origins.held().values()) : this.inUse());
    const before = held();
    return [work(), held() - before];
  }

  /** `end` releases what the cycles ran in. Tells whether the heap grew to the last, and stayed so. */
  recordSeries(subject: Subject, cycle: () => void, end?: () => void): boolean {
    const heldBefore = this.origins?.held();
    let measured;
    try {
      measured = this.takeSeries(subject, cycle);
    } finally {
      end?.();
    }
    const { series, gains } = measured;
    const held = this.origins?.held();
    const origins = [...gains]
      .filter(([, bytes]) => bytes > 0)
      .sort(([, first], [, second]) => second - first)
      .slice(0, mostOrigins)
      .map(([origin, bytes]) => ({
        site: { frames: this.origins?.framesOf(origin) ?? [], places: [] },
        bytes,
        isFreedAtEnd: (held?.get(origin) ?? 0) <= (heldBefore?.get(origin) ?? 0),
      }));
    record({ type: 'memory', series: { ...series, origins } });
    return origins.length > 0 ? origins.some((each) => !each.isFreedAtEnd) : isHeapGrowing(series);
  }

  private takeSeries(subject: Subject, cycle: () => void) {
    const { usual, most, slowMilliseconds } = lengths[subject.cycle === 'run' ? 'runs' : 'others'];
    const [start, processorStart] = [performance.now(), processorMilliseconds()];
    // One series that keeps growing must leave time for those after it.
    const allowed = (this.deadline - start) / 3;
    const startSize = this.inUse();
    const series: MemorySeries = { ...subject, cycles: 0, growth: [], rounds: [], origins: [] };
    for (;;) {
      const count = Math.min(Math.max(series.cycles, 1), most - series.cycles);
      const gains = this.takeRound(series, count, cycle);
      const { cycles } = series;
      if (cycles < fewestCycles) continue;

      const isSlow = processorMilliseconds() - processorStart > slowMilliseconds;
      const isPluginGrowing = sum(gains.values()) > 0;
      const isGrowing = isPluginGrowing || isHeapGrowing(series);
      const hasSeenEnough = isGrowing
        ? cycles === most || this.inUse() - startSize > mostGrowth / 2
        : cycles >= usual || (cycles >= slowCycles && isSlow);
      const elapsed = performance.now() - start;
      const nextRound = (elapsed / cycles) * Math.min(cycles, most - cycles);
      // Quick cycles go on whatever the time, since a short series says little.
      const hasTime = elapsed + nextRound < allowed || (cycles < usual && !isSlow);
      if (!hasSeenEnough && hasTime) continue;

      // malloc's own caches count as in use, and fill over the first cycles.
      const isWarmingUp = this.origins && !isPluginGrowing && cycles < usual && !hasSeenEnough;
      return { series: isWarmingUp ? { ...series, growth: [] } : series, gains };
    }
  }

  /** Gives the bytes that each origin has gained, for each cycle. */
  private takeRound(series: MemorySeries, count: number, cycle: () => void): Map<Pointer, number> {
    const before = this.origins?.held();
    for (let left = count; left > measuredCycles; left--) cycle();
    // Asking for the size takes longer than a run, so one answer serves two cycles.
    for (let left = Math.min(count, measuredCycles), size = this.inUse(); left > 0; left--) {
      cycle();
      const earlier = size;
      size = this.inUse();
      series.growth.push(size - earlier);
    }
    series.growth = series.growth.slice(-measuredCycles);
    series.cycles += count;

    const gains = new Map<Pointer, number>();
    for (const [origin, bytes] of this.origins?.held() ?? [])
      gains.set(origin, (bytes - (before?.get(origin) ?? 0)) / count);
    if (before) series.rounds.push(sum(gains.values()));
    return gains;
  }
}
