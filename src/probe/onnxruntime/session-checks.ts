// The checks that make sessions, and so need a real runtime.
import { once } from 'node:events';
import path from 'node:path';
import type { Job, Trial } from '../../model/probe';
import { exitWhileLoaded, unload } from '../driver';
import { HeapMeter } from '../heap';
import { record, step } from '../journal';
import type { Pointer } from '../native';
import { loadPlugin } from '../plugin';
import type { Plugin } from '../plugin';
import { RuntimeRefusal } from './calls';
import { prepareInference } from './inference';
import type { InferenceRequest } from './inference-worker';
import { SessionHost } from './session-host';

const load = (job: Job) => loadPlugin(job.path, { lazy: false });

/** Whatever goes wrong before the release may be the fault of our made-up model, and is only noted. */
async function exercise(
  host: SessionHost,
  options: Pointer,
  trial: Trial,
  run: (session: Pointer) => unknown,
): Promise<void> {
  const { name, operator: question } = trial;
  let session;
  let refusal;
  try {
    step(`creating a session for ${name}`, { question });
    session = host.createSession(options, trial);
    step(`running ${name}`, { question });
    await run(session);
  } catch (error) {
    if (!(error instanceof RuntimeRefusal)) throw error;
    refusal = error.message;
  }
  record({ type: 'trial', operator: question, refusal });
  step(`releasing a session of ${name}`);
  if (session) host.calls.release('ReleaseSession', session);
}

async function exerciseAll(
  host: SessionHost,
  plugin: Plugin,
  trials: Trial[],
  run: (session: Pointer, trial: Trial) => unknown,
): Promise<void> {
  const options = host.register(plugin);
  for (const trial of trials)
    await exercise(host, options, trial, (session) => run(session, trial));
  host.calls.release('ReleaseSessionOptions', options);
}

export async function runOnWorker(job: Job): Promise<void> {
  const { Worker } = await import('node:worker_threads');
  const worker = new Worker(path.join(__dirname, 'probe-worker.js'));
  const host = new SessionHost(job);
  const plugin = load(job);
  await exerciseAll(host, plugin, job.trials ?? [], async (session, trial) => {
    worker.postMessage({ table: host.calls.table, session, trial } satisfies InferenceRequest);
    const [refusal] = (await once(worker, 'message')) as [string | undefined];
    if (refusal !== undefined) throw new RuntimeRefusal(refusal);
  });
  unload(plugin);
  step('unloaded, as the thread that ran it ended');
  await worker.terminate();
  host.releaseEnv();
}

export async function exitAfterSessions(job: Job): Promise<void> {
  const host = new SessionHost(job);
  await exerciseAll(host, load(job), job.trials ?? [], (session, trial) =>
    prepareInference(host.calls, trial)(session),
  );
  host.releaseEnv();
  exitWhileLoaded();
}

function watchSessions(host: SessionHost, meter: HeapMeter, options: Pointer, trial: Trial): void {
  const run = prepareInference(host.calls, trial);
  step(`running ${trial.name} in one session after another`, {
    question: trial.hasRun ? undefined : trial.operator,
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
    record({ type: 'trial', operator: trial.operator, refusal: error.message });
  }
}

export function watchMemory(job: Job): void {
  const host = new SessionHost(job);
  const meter = new HeapMeter(job.seconds / 4);
  const registerOnce = (plugin: Plugin) =>
    host.calls.release('ReleaseSessionOptions', host.register(plugin));

  const [plugin, bytes] = meter.measure(() => load(job));
  record({ type: 'load-size', bytes });
  const options = host.register(plugin);
  for (const trial of job.trials ?? []) watchSessions(host, meter, options, trial);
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
