import { registrationChecks } from '../driver';
import type { Driver } from '../driver';
import { startCustomOps } from './custom-ops';
import { exitAfterSessions, runOnWorker, watchMemory } from './session-checks';

export const customOpsDriver: Driver = {
  async list(job) {
    await (await startCustomOps(job)).register();
  },
  ...registrationChecks(startCustomOps),
  'worker-thread': runOnWorker,
  'process-exit': exitAfterSessions,
  memory: watchMemory,
};
