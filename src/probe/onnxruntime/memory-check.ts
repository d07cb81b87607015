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

/** `plain` has no arena, which would hide a block that a kernel takes from the runtime in each run. */
interface Options {
  usual: Pointer;
  plain: Pointer;
}

function watchOperator(host: SessionHost, meter: HeapMeter, options: Options, trial: OrtTrial) {
  const { name: operator } = trial;
  const optionalFor = trial.isValid ? undefined : trial.operator;
  const run = prepareInference(host.calls, trial);
  function inSession<T>(given: Pointer, work: (session: Pointer) => T): T {
    const session = host.createSession(given, trial);
    try {
      return work(session);
    } finally {
      host.calls.release('ReleaseSession', session);
    }
  }

  const inSessions = `running ${operator} in one session after another`;
  step(inSessions, { optionalFor });
  inSession(options.usual, run);
  inSession(options.usual, run);

  step(`running ${operator} again and again in one session`, { optionalFor });
  const growsWithRuns = inSession(options.plain, (session) =>
    meter.recordSeries({ cycle: 'run', operator }, () => run(session)),
  );

  // What a run loses would be counted again for the session around it.
  const use = growsWithRuns ? () => undefined : run;
  step(inSessions, { optionalFor });
  meter.recordSeries({ cycle: 'session', operator }, () => inSession(options.usual, use));
}

function watchOperators(host: SessionHost, meter: HeapMeter, plugin: Plugin, trials: OrtTrial[]) {
  const usual = host.register(plugin);
  const options = { usual, plain: host.calls.make('CloneSessionOptions', usual) };
  host.calls.do('DisableCpuMemArena', options.plain);
  for (const trial of trials) {
    try {
      watchOperator(host, meter, options, trial);
    } catch (error) {
      if (!(error instanceof RuntimeRefusal)) throw error;
      record({ type: 'trial', operator: trial.operator, refusal: ownPartOf(error) });
    }
  }
  for (const each of Object.values(options)) host.calls.release('ReleaseSessionOptions', each);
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
