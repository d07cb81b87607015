// Finds what a process started, even in a session of its own or after a double fork. Neither groups
// nor parents tell that, but a variable does, since the environment is inherited.
import { readdirSync } from 'node:fs';
import { readFile } from 'node:fs/promises';

/** A process may fork between being found and being killed. */
const mostRounds = 8;

/** The name of a variable. It is the name that is unique, so that one Opvet can run under another. */
export const newMark = () => `OPVET_JOB_${process.pid}_${Math.random().toString(36).slice(2)}`;

/** Empty on a system without /proc. */
export function processIds(): number[] {
  try {
    return readdirSync('/proc').map(Number).filter(Boolean);
  } catch {
    return [];
  }
}

/** Tells whether there was such a process, or group if `id` is negative. */
export function sendSignal(id: number, signal: NodeJS.Signals | 0): boolean {
  try {
    return process.kill(id, signal);
  } catch (error) {
    return (error as NodeJS.ErrnoException).code !== 'ESRCH';
  }
}

export const isGone = (id: number) => !sendSignal(id, 0);

/** `strangers` are known not to have the mark, which saves reading their environments. */
export async function killMarked(mark: string, strangers: number[] = []): Promise<void> {
  const passed = new Set(strangers);
  for (let round = 0, found = true; found && round < mostRounds; round++) {
    found = false;
    for (const id of processIds().filter((each) => !passed.has(each))) {
      passed.add(id);
      const environment = await readFile(`/proc/${id}/environ`).catch(() => undefined);
      if (!environment?.includes(mark)) continue;
      sendSignal(id, 'SIGKILL');
      found = true;
    }
  }
}
