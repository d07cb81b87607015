import type { PluginJob } from '../../data/probe';
import { exitWhileLoaded, registrationChecks } from '../driver';
import type { Driver } from '../driver';
import { record, step } from '../journal';
import { call } from '../native';
import { loadPlugin } from '../plugin';
import { HeapMeter } from '../system/heap';
import { askCounts, initializeSignature, registerExtension } from './extension';

function start({ path, entry }: PluginJob) {
  const plugin = loadPlugin(path, { lazy: true });
  return { plugin, register: () => registerExtension(plugin, entry) };
}

/** A host never unloads an extension, but it initialises one each time that it is asked to load it. */
function memory(job: PluginJob): void {
  const meter = new HeapMeter(job.seconds / 4);
  const [{ plugin, register }, bytes] = meter.measure(() => start(job));
  record({ type: 'load-size', bytes });
  const { hostVersion } = register();
  const entry = plugin.require(job.entry);
  step(`running ${job.entry} again and again`);
  meter.recordSeries({ cycle: 'registration' }, () =>
    call(entry, initializeSignature, hostVersion),
  );
}

export const mxnetDriver: Driver = {
  list(job) {
    const { plugin, register } = start(job);
    askCounts(plugin, register().parsers, job.firstOptional ?? 0);
  },
  ...registrationChecks(start),
  'process-exit'(job) {
    start(job).register();
    exitWhileLoaded();
  },
  memory,
};
