import type { PluginJob, Task } from '../data/probe';
import { record, step } from './journal';
import type { Plugin } from './plugin';

type Handlers<Setup, Input> = {
  [Each in Task<Input> as Each['task']]: (job: PluginJob<Setup> & Each) => void | Promise<void>;
};

/** Plays the host for one kind of plugin, and journals what it finds. Its runtime's folder says what `Setup` and `Input` are. */
export type Driver<Setup = unknown, Input = unknown> = Pick<Handlers<Setup, Input>, 'list'> &
  Partial<Handlers<Setup, Input>> & {
    /** Slow work that needs no job, to be done while the child waits for one. */
    prepare?: () => unknown;
  };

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
export function registrationChecks<Setup>(
  start: (job: PluginJob<Setup>) => Started | Promise<Started>,
) {
  return {
    'load-unload': async (job: PluginJob<Setup>) => {
      const { plugin, register } = await start(job);
      await register();
      unload(plugin);
    },
    'register-twice': async (job: PluginJob<Setup>) => {
      const { register } = await start(job);
      await register();
      record({ type: 'again' });
      await register();
    },
  };
}
