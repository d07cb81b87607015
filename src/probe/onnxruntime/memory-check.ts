// Repeats an operator library's sessions, registration and loading, and measures each.
import type { OrtJob, OrtTrial } from '../../runtimes/onnxruntime/job';
import { unload } from '../driver';
import { record, step } from '../journal';
import type { Pointer } from '../native';
import { loadPlugin } from '../plugin';
import type { Plugin } from '../plugin';
import { HeapMeter } from '../system/heap';
import { ownPartOf, RuntimeRefusal } from './calls';
import { prepareInference } from './inference';
import { SessionHost } from './session-host';

const load = (job: OrtJob) => loadPlugin(job.path, { lazy: false });

function watchSessions(
  host: SessionHost,
  meter: HeapMeter,
  options: Pointer,
  trial: OrtTrial,
): void {
  const run = prepareInference(host.calls, trial);
  step(`running ${trial.name} in one session after another`, {
    optionalFor: trial.isValid ? undefined : trial.operator,
  });
  try {
    meter.recordSeries({ cycle: 'session', operator: trial.name }, () => {
      const session = host.createSession(options, trial);
      try {
        run(session);
      } finally {
        host.calls.release('ReleaseSession', session);
      }
    });
  } catch (error) {
    if (!(error instanceof RuntimeRefusal)) throw error;
    record({ type: 'trial', operator: trial.operator, refusal: ownPartOf(error) });
  }
}

export function watchMemory(job: OrtJob & { trials: OrtTrial[]; mayReload: boolean }): void {
  const host = new SessionHost(job);
  const meter = new HeapMeter(job.seconds / 4);
  const registerOnce = (plugin: Plugin) =>
    host.calls.release('ReleaseSessionOptions', host.register(plugin));

  const [plugin, bytes] = meter.measure(() => load(job));
  record({ type: 'load-size', bytes });
  const options = host.register(plugin);
  for (const trial of job.trials) watchSessions(host, meter, options, trial);
  host.calls.release('ReleaseSessionOptions', options);
  meter.recordSeries({ cycle: 'registration' }, () => registerOnce(plugin));

  if (!job.mayReload) return;
  unload(plugin);
  meter.recordSeries({ cycle: 'reload' }, () => {
    const again = load(job);
    registerOnce(again);
    step('being unloaded');
    again.close();
  });
}
