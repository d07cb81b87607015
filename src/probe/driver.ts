import type { Job } from '../data/probe';
import { record, step } from './journal';
import type { Plugin } from './plugin';

type Task = (job: Job) => void | Promise<void>;

/** Plays the host for one kind of plugin, and journals what it finds. */
export type Driver = { list: Task } & Partial<Record<Job['task'], Task>>;

/** A plugin that is loaded, and the host's way to have it register. */
export interface Started {
  plugin: Plugin;
  register: () => unknown;
}

/** Long enough for a thread that was left running to wake up in unmapped code. */
const aftermathMilliseconds = 20;

export function unload(plugin: Plugin): void {
  step('being unloaded');
  plugin.close();
  step('unloaded, with the host still running');
  Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, aftermathMilliseconds);
}

export function exitWhileLoaded(): never {
  step('running its destructors at process exit', { endsProcess: true });
  process.exit(0);
}

/** The checks that any plugin can be given, from the way to start it. */
export function registrationChecks(
  start: (job: Job) => Started | Promise<Started>,
): Record<'load-unload' | 'register-twice', Task> {
  return {
    async 'load-unload'(job: Job): Promise<void> {
      const { plugin, register } = await start(job);
      await register();
      unload(plugin);
    },
    async 'register-twice'(job: Job): Promise<void> {
      const { register } = await start(job);
      await register();
      record({ type: 'again' });
      await register();
    },
  };
}
