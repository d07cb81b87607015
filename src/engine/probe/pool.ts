import { distFile } from '../../data/dist-file';
import type { Job } from '../../data/probe';
import { createQueue } from '../queue';
import { Child } from './child';
import type { OnRecord, Outcome } from './child';
import { ifKilled } from './clean-up-if-killed';
import { killMarked, newMark, processIds } from './descendants';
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

/** Hands each job to a fresh child, a bounded number at a time. */
export class ProbePool {
  private readonly enqueue = createQueue();
  private readonly unfinished = new Set<AbortController>();
  private spare: Started | undefined;
  private isDisposed = false;

  /** Starts a child ahead of need. Starting is most of what a job costs. */
  warmUp(node: string, environment: NodeJS.ProcessEnv): void {
    if (this.isDisposed || this.hasSpareFor(node, environment)) return;
    this.spare?.child.kill();
    this.spare = this.start(node, environment);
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

  private start(node: string, environment: NodeJS.ProcessEnv): Started {
    const mark = newMark();
    const child = new Child(node, distFile('probe.js'), { ...environment, [mark]: '1' });
    return { child, mark, request: JSON.stringify([node, environment]) };
  }

  private hasSpareFor(node: string, environment: NodeJS.ProcessEnv): boolean {
    return this.spare?.request === JSON.stringify([node, environment]) && this.spare.child.isAlive;
  }

  private take(node: string, environment: NodeJS.ProcessEnv): Started {
    const { spare } = this;
    if (!spare || !this.hasSpareFor(node, environment)) return this.start(node, environment);
    this.spare = undefined;
    return spare;
  }
}
