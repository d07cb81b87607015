// The child that loads a plugin. It gets ready, waits for one job, does it and ends.
import { readFileSync } from 'node:fs';
import { messageOf } from '../data/input-error';
import type { Job, PluginJob, Task } from '../data/probe';
import { testCallback } from './callback-test';
import { drivers } from './drivers';
import { CannotCheck, PluginFailure, record } from './journal';
import { onCallbackFailure } from './native';
import { loadAhead } from './plugin';
import { contain, exitNow } from './system/containment';
import { recordCrashes } from './system/guard';
import { hideNodeExports } from './system/node-exports';

const standardInput = 0;

function finish(): never {
  record({ type: 'done' });
  exitNow();
}

function fail(error: unknown): never {
  if (error instanceof PluginFailure) record({ type: 'failure', failure: error.failure });
  else if (error instanceof CannotCheck) record({ type: 'cannot-check', reason: error.message });
  else record({ type: 'probe-error', text: messageOf(error) });
  finish();
}

async function drive(job: PluginJob & Task): Promise<void> {
  // The job came as JSON from the folder of the runtime that this driver belongs to.
  const handle = drivers[job.kind]?.[job.task] as ((given: Job) => unknown) | undefined;
  if (!handle) throw new Error(`There is no ${job.task} for ${job.kind}.`);
  if (!job.isObserved) recordCrashes();
  for (const dependency of job.loadAhead) loadAhead(dependency);
  await handle(job);
}

async function main(): Promise<void> {
  contain();
  hideNodeExports();
  onCallbackFailure(fail);
  for (const driver of Object.values(drivers)) driver?.prepare?.();
  const text = readFileSync(standardInput, 'utf8');
  // A spare child that was never needed.
  if (text === '') exitNow();

  const job = JSON.parse(text) as Job;
  if (job.workFolder) process.chdir(job.workFolder);
  await (job.task === 'self-test' ? testCallback() : drive(job));
}

main().then(finish, fail);
