export const endings = ['SIGINT', 'SIGTERM', 'SIGHUP'] as const;

/** Lets `work` end its children and remove its files before a signal ends this process. */
export async function interruptibly<T>(work: (signal: AbortSignal) => Promise<T>): Promise<T> {
  const controller = new AbortController();
  const interrupt = (name: NodeJS.Signals) => {
    process.once('beforeExit', () => process.kill(process.pid, name));
    controller.abort(new Interruption());
  };
  for (const name of endings) process.once(name, interrupt);
  try {
    return await work(controller.signal);
  } finally {
    for (const name of endings) process.off(name, interrupt);
  }
}

export class Interruption extends Error {}
