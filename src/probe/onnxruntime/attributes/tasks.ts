// Lists a library, and goes on to learn its operators' attributes in the same child.
import { mkdtempSync } from 'node:fs';
import type { Task } from '../../../data/probe';
import type { OrtJob } from '../../../runtimes/onnxruntime/job';
import { hasMetUnsupported, record } from '../../journal';
import { muteOutput } from '../../system/containment';
import { startCustomOps } from '../custom-ops';

export async function listCustomOps(job: OrtJob & Extract<Task, { task: 'list' }>): Promise<void> {
  const started = await startCustomOps(job);
  const listed = await started.register();
  const { attributes: order, workFolder } = job;
  // The engine may list it again with a real runtime, and then asks for the attributes by itself.
  if (!order || (hasMetUnsupported() && !order.operators)) return;
  muteOutput();
  record({ type: 'listed' });
  // The work folder has links to the user's files, and a kernel may take a made-up string for a file to write.
  if (workFolder) process.chdir(mkdtempSync('kernels-'));
  const { watchKernels } = await import('./watch');
  watchKernels(job, order, started, listed);
}
