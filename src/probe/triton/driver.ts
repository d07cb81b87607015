import type { PluginJob, Task } from '../../data/probe';
import { backend } from '../../runtimes/triton/abi';
import type { TritonSetup } from '../../runtimes/triton/host';
import { exitWhileLoaded, unload } from '../driver';
import type { Driver } from '../driver';
import {
  forgiveUnsupported,
  hasMetUnsupported,
  PluginFailure,
  record,
  recordUnsupported,
  step,
} from '../journal';
import { callAside, raw, signature } from '../native';
import { loadRuntime } from '../onnxruntime/real-runtime';
import { loadPlugin } from '../plugin';
import type { Plugin } from '../plugin';
import { shortenExit } from '../system/containment';
import { standInForServer, textOf } from './server';

const hook = signature('pointer', 'pointer');

function load(job: PluginJob<TritonSetup> & Task): Plugin {
  standInForServer(job);
  if (job.host !== undefined) loadRuntime(job.host, { global: false });
  return loadPlugin(job.path, { lazy: false });
}

/** Both hooks are optional. Agents and caches need a model repository or a configuration, and are only loaded. */
async function startAndStop(plugin: Plugin): Promise<void> {
  const handle = raw.allocate(1);
  for (const entry of [`${backend.prefix}Initialize`, `${backend.prefix}Finalize`]) {
    const target = plugin.find(entry);
    if (!target) continue;
    step(`running ${entry}`);
    const error = await callAside(target, hook, handle);
    if (!error) {
      forgiveUnsupported();
      continue;
    }
    const text = textOf(error);
    const [, unlinked] = /undefined symbol: (TRITON[A-Z]+_\w+)/.exec(text) ?? [];
    if (unlinked) recordUnsupported(unlinked);
    if (!hasMetUnsupported()) throw new PluginFailure({ cause: 'refused', entry, text });
    record({ type: 'message', text: `${entry} failed: ${text}` });
    record({ type: 'limited' });
    return;
  }
}

export const tritonDriver: Driver<TritonSetup> = {
  async list(job) {
    const plugin = load(job);
    shortenExit();
    await startAndStop(plugin);
  },
  async 'load-unload'(job) {
    const plugin = load(job);
    await startAndStop(plugin);
    unload(plugin);
  },
  async 'process-exit'(job) {
    await startAndStop(load(job));
    exitWhileLoaded();
  },
};
