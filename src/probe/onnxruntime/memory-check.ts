// Repeats an operator library's runs, sessions, registration and loading, and measures each.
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

/** An arena would hide, for a long time, a block that a kernel takes from the runtime in each run. */
function sessionWithoutArena(host: SessionHost, options: Pointer, trial: OrtTrial): Pointer {
  // A clone of the options would lack their domains in older runtimes.
  host.calls.do('DisableCpuMemArena', options);
  try {
    return host.createSession(options, trial);
  } finally {
    host.calls.do('EnableCpuMemArena', options);
  }
}

function watchOperator(host: SessionHost, meter: HeapMeter, options: Pointer, trial: OrtTrial) {
  const { name, operator } = trial;
  const optionalFor = trial.isValid ? undefined : operator;
  const run = prepareInference(host.calls, trial);
  const release = (session: Pointer) => host.calls.release('ReleaseSession', session);
  function inNewSession(use?: typeof run): void {
    const session = host.createSession(options, trial);
    try {
      use?.(session);
    } finally {
      release(session);
    }
  }

  const inSessions = `running ${name} in one session after another`;
  step(inSessions, { optionalFor });
  inNewSession(run);
  inNewSession(run);

  step(`running ${name} again and again in one session`, { optionalFor });
  const session = sessionWithoutArena(host, options, trial);
  const runsLose = meter.recordSeries(
    { cycle: 'run', operator },
    () => run(session),
    () => release(session),
  );

  step(inSessions, { optionalFor });
  // What a run loses would be counted again for the session around it.
  meter.recordSeries({ cycle: 'session', operator }, () =>
    inNewSession(runsLose ? undefined : run),
  );
}

function watchOperators(host: SessionHost, meter: HeapMeter, plugin: Plugin, trials: OrtTrial[]) {
  const options = host.register(plugin);
  for (const trial of trials) {
    try {
      watchOperator(host, meter, options, trial);
    } catch (error) {
      if (!(error instanceof RuntimeRefusal)) throw error;
      record({ type: 'trial', operator: trial.operator, refusal: ownPartOf(error) });
    }
  }
  host.calls.release('ReleaseSessionOptions', options);
}

export function watchMemory(job: OrtJob & { trials: OrtTrial[]; mayReload: boolean }): void {
  const host = new SessionHost(job);
  const meter = new HeapMeter(job.seconds / 2);
  const registerOnce = (plugin: Plugin) =>
    host.calls.release('ReleaseSessionOptions', host.register(plugin));

  const [plugin, bytes] = meter.measure(() => load(job));
  record({ type: 'load-size', bytes });
  watchOperators(host, meter, plugin, job.trials);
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
