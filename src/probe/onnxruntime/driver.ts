import type { OneNodeInput, OrtJob, OrtSetup, RunJob } from '../../runtimes/onnxruntime/job';
import { exitWhileLoaded, registrationChecks, unload } from '../driver';
import type { Driver } from '../driver';
import { loadPlugin } from '../plugin';
import { listCustomOps } from './attributes/tasks';
import { makeBuiltInSession } from './built-in-session';
import { startCustomOps } from './custom-ops';
import { imitatedApi } from './imitation';
import { watchMemory } from './memory-check';
import { runOrders } from './run/orders';
import { exerciseHere, runOnWorker } from './session-checks';
import type { Attachment } from './session-checks';
import { SessionHost } from './session-host';

function attach(host: SessionHost, job: OrtJob): Attachment {
  const plugin = loadPlugin(job.path, { lazy: false });
  return { options: host.register(plugin), detach: () => unload(plugin) };
}

export const customOpsDriver: Driver<OrtSetup, OneNodeInput> = {
  prepare: imitatedApi,
  list: listCustomOps,
  async details(job) {
    await listCustomOps({ ...job, task: 'list' });
  },
  ...registrationChecks(startCustomOps),
  session: makeBuiltInSession,
  'worker-thread': (job) => runOnWorker(job, attach),
  async 'process-exit'(job) {
    const host = new SessionHost(job);
    await exerciseHere(host, attach(host, job), job);
    host.releaseEnv();
    exitWhileLoaded();
  },
  memory: watchMemory,
  run: (job) => runOrders(job as RunJob),
};
