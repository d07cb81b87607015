// Runs and checks one operator or model after another, until one of them ends the process.
import type { RunOrder } from '../../../data/kernel';
import type { OrtSubject, RunJob } from '../../../runtimes/onnxruntime/job';
import { record } from '../../journal';
import { loadPlugin } from '../../plugin';
import { SessionHost } from '../session-host';
import { Values } from '../values';
import { Bench } from './bench';
import type { Workshop } from './bench';
import { checkInputs } from './checks';
import { runDebugged } from './debugged';
import { findKernel } from './find-kernel';
import { loadGuard } from './guard';
import { checkSizes } from './sizes';
import { sourcesOf } from './sources';

function openWorkshop(job: RunJob): Workshop {
  const host = new SessionHost(job);
  const guard = loadGuard(host.calls.table);
  const options = host.createOptions();
  for (const { path, entry } of [job, ...job.otherLibraries]) {
    const plugin = loadPlugin(path, { lazy: false });
    // Before it registers, since it may then hand out the address of `free`.
    if (!job.isDebugged) guard?.watchBlocks(path);
    host.addTo(options, plugin, entry);
    guard?.watchThrows(path);
  }
  if (!job.isDebugged) guard?.catchSignals();
  return { job, host, options, values: new Values(host.calls), guard };
}

function runOrder(shop: Workshop, order: RunOrder<OrtSubject>): void {
  const { guard, job } = shop;
  const bench = new Bench(shop, order);
  const code = guard && bench.node && findKernel(guard, bench.node);
  bench.kernel = code?.compute ?? 0n;
  guard?.knowShapeInference(code?.inferShapes ?? 0n);
  guard?.forgetCalls();

  for (const [guess, stored] of order.guesses.entries()) {
    if (guess < order.guess) continue;
    bench.setting.guess = guess;
    const inputs = sourcesOf(stored);
    if (job.isDebugged) runDebugged(bench, inputs);
    else if (order.sizesDone !== undefined) checkSizes(bench, inputs);
    else if (!checkInputs(bench, inputs)) continue;
    break;
  }
  guard?.recordStallAfter(0);
  guard?.unmapAll();
  guard?.forgetBlocks();
  record({ type: 'run-end' });
}

export function runOrders(job: RunJob): void {
  const shop = openWorkshop(job);
  for (const order of job.orders) runOrder(shop, order);
}
