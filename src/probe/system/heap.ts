// Measures what native code keeps of the C heap.
import type { MemorySeries } from '../../data/incident';
import { CannotCheck, record } from '../journal';
import { findInLibc, libc } from './libc';
import { structureReader } from '../native';

const cycles = 32;
const fewestCycles = 8;
const mostCycles = 1200;
const mostGrowth = 256 * 2 ** 20;
/** Far more than Node's other threads free meanwhile. */
const trialBytes = 4 * 2 ** 20;

/** glibc's struct mallinfo. Before 2.33 there is only the one with 32-bit fields. */
const fields = [
  'arena',
  'ordblks',
  'smblks',
  'hblks',
  'hblkhd',
  'usmblks',
  'fsmblks',
  'uordblks',
  'fordblks',
  'keepcost',
] as const;

function whyBlind(): string {
  return 'electron' in process.versions
    ? "The editor's own allocator does not tell how much memory is in use. Put Node 20 or later on PATH, and checks run in that."
    : "A sanitizer or another allocator has taken the place of glibc's, and does not tell how much memory is in use.";
}

export class HeapMeter {
  private readonly read: () => Record<(typeof fields)[number], number>;
  private readonly deadline: number;

  /** After `seconds`, each series gets only its fewest cycles. */
  constructor(seconds: number) {
    const [wide, narrow] = [findInLibc('mallinfo2'), findInLibc('mallinfo')];
    const target = wide ?? narrow;
    if (!target) throw new CannotCheck('Only glibc tells how much memory is in use.');
    this.read = structureReader(target, fields, wide ? 'size' : 'uint32');
    this.deadline = performance.now() + seconds * 1000;
    if (!this.seesMalloc()) throw new CannotCheck(whyBlind());
  }

  /** What `work` gives, and the bytes that it leaves allocated. */
  measure<T>(work: () => T): [result: T, bytes: number] {
    const before = this.inUse();
    return [work(), this.inUse() - before];
  }

  recordSeries(subject: Omit<MemorySeries, 'growth'>, cycle: () => void): void {
    const growth: number[] = [];
    let total = 0;
    // A cache grows for a while too, so a series that is still growing goes on.
    const isGrowing = () => growth.slice(-cycles).filter((bytes) => bytes > 0).length > cycles / 2;
    while (
      growth.length < fewestCycles ||
      (performance.now() < this.deadline &&
        total < mostGrowth &&
        growth.length < (isGrowing() ? mostCycles : cycles))
    ) {
      const [, bytes] = this.measure(cycle);
      growth.push(bytes);
      total += bytes;
    }
    record({ type: 'memory', series: { ...subject, growth: growth.slice(-cycles) } });
  }

  private seesMalloc(): boolean {
    const [block, bytes] = this.measure(() => libc.allocate(trialBytes));
    libc.free(block);
    return bytes > trialBytes / 2;
  }

  private inUse(): number {
    const { uordblks: inArenas, hblkhd: mapped } = this.read();
    return inArenas + mapped;
  }
}
