import { availableParallelism } from 'node:os';
import pLimit from 'p-limit';

/** Enough that a hung plugin or two do not hold up the rest. */
export const mostChildren = Math.min(Math.max(availableParallelism(), 4), 8);

export type Queue = <T>(work: () => Promise<T>, signal?: AbortSignal) => Promise<T>;

/** Does work in order, a bounded amount at a time. What is cancelled as it waits rejects at once. */
export function createQueue(most = mostChildren): Queue {
  const limit = pLimit(most);
  return (work, signal) =>
    new Promise((resolve, reject) => {
      signal?.throwIfAborted();
      // A signal of its own, since Node warns of a leak when many wait on one.
      const own = signal && AbortSignal.any([signal]);
      const leave = () => reject(signal?.reason as Error);
      own?.addEventListener('abort', leave);
      limit(() => {
        own?.removeEventListener('abort', leave);
        signal?.throwIfAborted();
        return work();
      }).then(resolve, reject);
    });
}
