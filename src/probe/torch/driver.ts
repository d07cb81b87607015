import type { PluginJob } from '../../data/probe';
import type { TorchSetup } from '../../runtimes/torch/host';
import { exitWhileLoaded } from '../driver';
import type { Driver } from '../driver';
import { forgiveUnsupported, PluginFailure, step } from '../journal';
import { call, callback, signature } from '../native';
import { loadPlugin } from '../plugin';
import type { Plugin } from '../plugin';
import { loadStandIns } from '../stand-in/stand-in';
import { exceptionReader } from '../system/exception-text';
import { openDispatcher, ownNames } from './dispatcher';
import { blockWatcher, recordSighting, startsBlock, stubFor } from './imports';
import { addedOperators, recordOperators } from './operators';
import { placesFrom } from './places';
import { stableStandIn } from './stable-stand-in';

type Job = PluginJob<TorchSetup>;

/** PyTorch refuses a registration by throwing, and what it prints then is mostly a call stack. */
function reportUncaught(torch: Plugin): void {
  const setTerminate = torch.find('_ZSt13set_terminatePFvvE');
  const readException = exceptionReader(torch);
  const handler = callback(signature('void'), () => {
    const thrown = readException();
    // The process then aborts, as it would have.
    if (thrown === undefined) return undefined;
    recordSighting({ thrown });
    throw new PluginFailure({ cause: 'explained' });
  });
  if (setTerminate) call(setTerminate, signature('pointer', 'pointer'), handler);
}

/** Loads the library as torch.ops.load_library does, and gives the way to list it. */
function load(job: Job): () => void {
  const places = placesFrom(job.path, job.setup.folders);
  if (job.host === undefined) {
    const { blocks, operators, addressOf } = stableStandIn(places);
    loadStandIns(job.standIns, addressOf, job);
    loadPlugin(job.path, { lazy: true });
    return () => recordOperators(operators, blocks, places);
  }
  const dispatcher = openDispatcher(job.host);
  const before = ownNames(dispatcher);
  const { blocks, addressOf } = blockWatcher(dispatcher, places);
  loadStandIns(job.standIns, (name) => (startsBlock(name) ? addressOf(name) : stubFor(name)), job);
  reportUncaught(dispatcher.library);
  loadPlugin(job.path, { lazy: false });
  return () => recordOperators(addedOperators(dispatcher, before, blocks, places), blocks, places);
}

export const torchDriver: Driver<TorchSetup> = {
  list(job) {
    const list = load(job);
    forgiveUnsupported();
    step('being listed');
    list();
  },
  load(job) {
    load(job);
    forgiveUnsupported();
  },
  'process-exit'(job) {
    load(job);
    forgiveUnsupported();
    exitWhileLoaded();
  },
};
