// Keeps the processes that the command line started ahead, for its first inspector.
import { ProbePool } from './pool';
import type { Spawned } from './spawn';

let waiting: ProbePool | undefined;

/** Gives the function that ends them. */
export function adoptProbes(ahead: Spawned[]): () => void {
  const pool = (waiting = new ProbePool(ahead));
  return () => pool.dispose();
}

export function newPool(): ProbePool {
  const pool = waiting ?? new ProbePool();
  waiting = undefined;
  return pool;
}
