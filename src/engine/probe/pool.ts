import { distFile } from '../../data/dist-file';
import type { Job } from '../../data/probe';
import { createQueue } from '../queue';
import { Child } from './child';
import type { OnRecord, Outcome } from './child';
import { ifKilled } from './clean-up-if-killed';
import { killMarked, newMark, processIds } from './descendants';
import { mirrorInto, withWorkFolder } from './work-folder';

export interface RunOptions {
  /** The program that runs the probe, if it is not this one. */
  node?: string;
  environment: NodeJS.ProcessEnv;
  /** Folders whose files the plugin may expect in its working folder. */
  surroundings: string[];
  signal?: AbortSignal;
  /** Told of each record as it arrives. */
  onRecord?: OnRecord;
}

interface Started {
  child: Child;
  /** As it was asked for, in JSON. */
  environment: string;
  /** Whatever the child starts inherits this. */
  mark: string;
}

/** Hands each job to a fresh child, a bounded number at a time. */
export class ProbePool {
  private readonly enqueue = createQueue();
  private readonly unfinished = new Set<AbortController>();
  private spare: Started | undefined;
  private isDisposed = false;

  /** Starts a child ahead of need. Starting is most of what a job costs. */
  warmUp(environment: NodeJS.ProcessEnv): void {
    if (this.isDisposed || this.hasSpareFor(environment)) return;
    this.spare?.child.kill();
    this.spare = this.start(environment);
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
    this.spare?.child.kill();
    this.spare = undefined;
  }

  private runNow(job: Job, options: RunOptions): Promise<Outcome> {
    const { node = process.execPath, environment, surroundings, signal } = options;
    const { child, mark } =
      node === process.execPath ? this.take(environment) : this.start(environment, node);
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

  private start(environment: NodeJS.ProcessEnv, node = process.execPath): Started {
    const mark = newMark();
    const child = new Child(node, distFile('probe.js'), { ...environment, [mark]: '1' });
    return { child, mark, environment: JSON.stringify(environment) };
  }

  private hasSpareFor(environment: NodeJS.ProcessEnv): boolean {
    return this.spare?.environment === JSON.stringify(environment) && this.spare.child.isAlive;
  }

  private take(environment: NodeJS.ProcessEnv): Started {
    const { spare } = this;
    if (!spare || !this.hasSpareFor(environment)) return this.start(environment);
    this.spare = undefined;
    return spare;
  }
}
