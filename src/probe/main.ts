// The child that loads a plugin. It gets ready, waits for one job, does it and ends.
import { readFileSync } from 'node:fs';
import { messageOf } from '../data/input-error';
import type { Job } from '../data/probe';
import { contain, exitNow } from './system/containment';
import { drivers } from './drivers';
import { CannotCheck, PluginFailure, record } from './journal';
import { onCallbackFailure } from './native';
import { hideNodeExports } from './system/node-exports';
import { imitatedApi } from './onnxruntime/imitation';
import { loadAhead } from './plugin';
import { selfTest } from './self-test';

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

async function main(): Promise<void> {
  contain();
  hideNodeExports();
  onCallbackFailure(fail);
  imitatedApi();
  const text = readFileSync(standardInput, 'utf8');
  // A spare child that was never needed.
  if (text === '') exitNow();

  const job = JSON.parse(text) as Job;
  const task = job.task === 'self-test' ? selfTest : drivers[job.kind]?.[job.task];
  if (!task) throw new Error(`There is no ${job.task} for ${job.kind}.`);
  if (job.workFolder) process.chdir(job.workFolder);
  for (const dependency of job.loadAhead) loadAhead(dependency);
  await task(job);
}

main().then(finish, fail);
