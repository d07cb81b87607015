import { availableParallelism } from 'node:os';
import path from 'node:path';
import pLimit from 'p-limit';
import type { Job } from '../../model/probe';
import { Child } from './child';
import type { Outcome } from './child';
import { mirrorInto, sweepWorkFolders, withWorkFolder } from './work-folder';

export interface RunOptions {
  environment: NodeJS.ProcessEnv;
  /** Folders whose files the plugin may expect in its working folder. */
  surroundings: string[];
  signal?: AbortSignal;
}

/** Enough that a hung plugin or two do not hold up the rest. */
const mostChildren = Math.min(Math.max(availableParallelism(), 4), 8);

/** Hands each job to a fresh child, a bounded number at a time. */
export class ProbePool {
  private readonly limit = pLimit(mostChildren);
  private readonly disposal = new AbortController();
  private readonly script: string;
  private spare: { child: Child; environment: string } | undefined;
  private swept: Promise<void> | undefined;

  constructor(distFolder: string) {
    this.script = path.join(distFolder, 'probe.js');
  }

  /** Starts a child ahead of need. Starting is most of what a job costs. */
  warmUp(environment: NodeJS.ProcessEnv): void {
    if (this.disposal.signal.aborted || this.hasSpareFor(environment)) return;
    this.spare?.child.kill();
    this.spare = {
      child: new Child(this.script, environment),
      environment: JSON.stringify(environment),
    };
  }

  run(job: Job, { environment, surroundings, signal }: RunOptions): Promise<Outcome> {
    const stop = signal ? AbortSignal.any([signal, this.disposal.signal]) : this.disposal.signal;
    return new Promise((resolve, reject) => {
      let started = false;
      // A job that is still waiting its turn is cancelled without waiting for it.
      const leaveQueue = () => started || reject(stop.reason as Error);
      stop.addEventListener('abort', leaveQueue);
      this.limit(() => {
        started = true;
        stop.removeEventListener('abort', leaveQueue);
        stop.throwIfAborted();
        this.swept ??= sweepWorkFolders();
        return withWorkFolder((workFolder) => {
          const child = this.take(environment);
          if (workFolder) mirrorInto(workFolder, surroundings);
          return child.run({ ...job, workFolder }, stop);
        });
      }).then(resolve, reject);
    });
  }

  dispose(): void {
    this.disposal.abort();
    this.spare?.child.kill();
    this.spare = undefined;
  }

  private hasSpareFor(environment: NodeJS.ProcessEnv): boolean {
    return this.spare?.environment === JSON.stringify(environment) && this.spare.child.isAlive;
  }

  private take(environment: NodeJS.ProcessEnv): Child {
    if (!this.spare || !this.hasSpareFor(environment)) return new Child(this.script, environment);
    const { child } = this.spare;
    this.spare = undefined;
    return child;
  }
}
