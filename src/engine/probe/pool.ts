import type { Job } from '../../data/probe';
import { createQueue } from '../queue';
import { Child } from './child';
import type { OnRecord, Outcome } from './child';
import { ifKilled } from './clean-up-if-killed';
import { killMarked, processIds } from './descendants';
import { spawnProbe } from './spawn';
import type { Spawned } from './spawn';
import { mirrorInto, withWorkFolder } from './work-folder';

export interface RunOptions {
  /** The program that runs the probe. */
  node: string;
  environment: NodeJS.ProcessEnv;
  /** Folders whose files the plugin may expect in its working folder. */
  surroundings: string[];
  signal?: AbortSignal;
  /** Told of each record as it arrives. */
  onRecord?: OnRecord;
}

interface Started {
  child: Child;
  /** The program and the environment that were asked for, in JSON. */
  request: string;
  /** Whatever the child starts inherits this. */
  mark: string;
}

function startedOf(spawned: Spawned): Started {
  const { node, environment, mark } = spawned;
  return { child: new Child(spawned), mark, request: JSON.stringify([node, environment]) };
}

/** Hands each job to a fresh child, a bounded number at a time. */
export class ProbePool {
  private readonly enqueue = createQueue();
  private readonly unfinished = new Set<AbortController>();
  private readonly spares: Started[];
  private isDisposed = false;

  /** `ahead` are processes that were just started, so that none of their events has come yet. */
  constructor(ahead: Spawned[] = []) {
    this.spares = ahead.map(startedOf);
  }

  /** Starts a child ahead of need. Starting is most of what a job costs. */
  warmUp(node: string, environment: NodeJS.ProcessEnv): void {
    if (this.isDisposed || this.hasSpareFor(node, environment)) return;
    this.endSpares();
    this.spares.push(startedOf(spawnProbe(node, environment)));
  }

  async run(job: Job, options: RunOptions): Promise<Outcome> {
    // One for each job: Node keeps something of every signal that is made from a lasting one.
    const disposal = new AbortController();
    const signal = AbortSignal.any([disposal.signal, ...(options.signal ? [options.signal] : [])]);
    if (this.isDisposed) disposal.abort();
    this.unfinished.add(disposal);
    try {
      return await this.enqueue(() => this.runNow(job, { ...options, signal }), signal);
    } finally {
      this.unfinished.delete(disposal);
    }
  }

  dispose(): void {
    this.isDisposed = true;
    for (const job of this.unfinished) job.abort();
    this.endSpares();
  }

  private endSpares(): void {
    for (const { child } of this.spares.splice(0)) child.kill();
  }

  private runNow(job: Job, options: RunOptions): Promise<Outcome> {
    const { node, environment, surroundings, signal } = options;
    const { child, mark } = this.take(node, environment);
    return withWorkFolder(async (workFolder) => {
      const strangers = processIds();
      const withdraw = ifKilled({ mark });
      try {
        if (workFolder) mirrorInto(workFolder, surroundings);
        return await child.run({ ...job, workFolder }, signal, options.onRecord);
      } finally {
        await killMarked(mark, strangers);
        withdraw();
      }
    });
  }

  private hasSpareFor(node: string, environment: NodeJS.ProcessEnv): boolean {
    const [spare] = this.spares;
    return spare?.request === JSON.stringify([node, environment]) && spare.child.isAlive;
  }

  private take(node: string, environment: NodeJS.ProcessEnv): Started {
    const spare = this.hasSpareFor(node, environment) ? this.spares.shift() : undefined;
    return spare ?? startedOf(spawnProbe(node, environment));
  }
}
