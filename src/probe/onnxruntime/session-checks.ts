// The checks that make sessions, and so need a real runtime.
import { once } from 'node:events';
import path from 'node:path';
import type { OrtJob, OrtTrial } from '../../runtimes/onnxruntime/job';
import { record, step } from '../journal';
import type { Pointer } from '../native';
import { ownPartOf, RuntimeRefusal } from './calls';
import { prepareInference } from './inference';
import type { InferenceRequest } from './inference-worker';
import { SessionHost } from './session-host';

/** A plugin that the host has loaded: options that use it, or why there can be none. */
export type Attachment = { detach: () => void } & ({ options: Pointer } | { absence: string });

/** Whatever goes wrong before the release may be the fault of our made-up model, and is only noted. */
async function exercise(
  host: SessionHost,
  options: Pointer,
  trial: OrtTrial,
  run: (session: Pointer) => unknown,
): Promise<void> {
  const { name, operator, isValid } = trial;
  const optionalFor = isValid ? undefined : operator;
  let session;
  let refusal;
  try {
    step(`creating a session for ${name}`, { optionalFor });
    session = host.createSession(options, trial);
    step(`running ${name}`, { optionalFor });
    await run(session);
  } catch (error) {
    if (!(error instanceof RuntimeRefusal)) throw error;
    refusal = ownPartOf(error);
  }
  record({ type: 'trial', operator, refusal });
  step(`releasing a session of ${name}`);
  if (session) host.calls.release('ReleaseSession', session);
}

async function exerciseAll(
  host: SessionHost,
  attachment: Attachment,
  trials: OrtTrial[],
  run: (session: Pointer, trial: OrtTrial) => unknown,
): Promise<void> {
  if ('absence' in attachment) {
    for (const { operator } of trials)
      record({ type: 'trial', operator, absence: attachment.absence });
    return;
  }
  const { options } = attachment;
  for (const trial of trials)
    await exercise(host, options, trial, (session) => run(session, trial));
  host.calls.release('ReleaseSessionOptions', options);
}

export function exerciseHere(
  host: SessionHost,
  attachment: Attachment,
  { trials }: { trials: OrtTrial[] },
): Promise<void> {
  return exerciseAll(host, attachment, trials, (session, trial) =>
    prepareInference(host.calls, trial)(session),
  );
}

export async function runOnWorker(
  job: OrtJob & { trials: OrtTrial[] },
  attach: (host: SessionHost, job: OrtJob) => Attachment,
): Promise<void> {
  const { Worker } = await import('node:worker_threads');
  const worker = new Worker(path.join(__dirname, 'probe-worker.js'));
  // Ending a worker while it loads the native module aborts the process.
  await once(worker, 'message');
  const host = new SessionHost(job);
  const attachment = attach(host, job);
  await exerciseAll(host, attachment, job.trials, async (session, trial) => {
    worker.postMessage({ table: host.calls.table, session, trial } satisfies InferenceRequest);
    const [refusal] = (await once(worker, 'message')) as [string | undefined];
    if (refusal !== undefined) throw new RuntimeRefusal(refusal);
  });
  attachment.detach();
  step('unloaded, as the thread that ran it ended');
  await worker.terminate();
  host.releaseEnv();
}
