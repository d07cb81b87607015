import type { PluginJob, Task } from '../../data/probe';
import { apiVersion, backendHooks, roles } from '../../runtimes/triton/abi';
import { hooksOf } from '../../runtimes/triton/hooks';
import type { TritonSetup } from '../../runtimes/triton/host';
import type { VersionSighting } from '../../runtimes/triton/oldest-server';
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
import type { Pointer } from '../native';
import { loadRuntime } from '../onnxruntime/real-runtime';
import { loadPlugin } from '../plugin';
import type { Plugin } from '../plugin';
import { codeAt } from '../system/code-at';
import { shortenExit } from '../system/containment';
import { backendApi, standInForServer, textOf } from './server';

const hook = signature('pointer', 'pointer', 'pointer');

function load(job: PluginJob<TritonSetup> & Task): Plugin {
  standInForServer(job);
  if (job.host !== undefined) loadRuntime(job.host, { global: false });
  return loadPlugin(job.path, { lazy: false });
}

function recordHooks(plugin: Plugin): void {
  for (const name of roles.flatMap(hooksOf)) {
    const target = plugin.find(name);
    if (target) record({ type: 'code', named: { role: 'hook', name, code: codeAt(target) } });
  }
}

/** Calls a hook if the backend has it, and gives the text of its error. */
async function runHook(
  plugin: Plugin,
  entry: string,
  handle: Pointer,
): Promise<string | undefined> {
  const target = plugin.find(entry);
  if (!target) return undefined;
  step(`running ${entry}`);
  // Only GetBackendAttribute has the second parameter, which it passes back to the server.
  const error = await callAside(target, hook, handle, raw.allocate(1));
  if (!error) {
    forgiveUnsupported();
    return undefined;
  }
  const text = textOf(error);
  const [, unlinked] = /undefined symbol: (TRITON[A-Z]+_\w+)/.exec(text) ?? [];
  if (unlinked) recordUnsupported(unlinked);
  return text;
}

/** Agents and caches need a model repository or a configuration, and are only loaded. */
async function startAndStop(plugin: Plugin): Promise<void> {
  const handle = raw.allocate(1);
  for (const entry of Object.values(backendHooks)) {
    const text = await runHook(plugin, entry, handle);
    if (text === undefined) continue;
    if (!hasMetUnsupported()) {
      if (entry === backendHooks.start) throw new PluginFailure({ cause: 'refused', entry, text });
      record({ type: 'ignored-error', entry, text });
      continue;
    }
    record({ type: 'message', text: `${entry} failed: ${text}` });
    // No check depends on the attributes.
    if (entry === backendHooks.describe) {
      forgiveUnsupported();
      continue;
    }
    record({ type: 'limited' });
    return;
  }
}

/** A backend tests the version before all else, so a start that it refuses leaves nothing behind. */
async function seekAcceptedVersion(job: PluginJob<TritonSetup> & Task): Promise<void> {
  const tell = (details: VersionSighting) => record({ type: 'details', details });
  const plugin = load(job);
  shortenExit();
  for (let minor = job.setup.firstMinor ?? 0; minor < apiVersion.minor; minor++) {
    backendApi.minor = minor;
    tell({ claims: minor });
    const error = await runHook(plugin, backendHooks.start, raw.allocate(1));
    if (error === undefined || hasMetUnsupported()) {
      tell({ accepts: minor });
      return;
    }
  }
}

export const tritonDriver: Driver<TritonSetup> = {
  details: seekAcceptedVersion,
  async list(job) {
    const plugin = load(job);
    shortenExit();
    recordHooks(plugin);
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
