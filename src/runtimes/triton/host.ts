// Triton's server is always a stand-in. A backend may link ONNX Runtime, and that one is real.
import type { LinkedFile } from '../../binary/library-search';
import type { Binary } from '../../data/binary';
import type { Listing } from '../../data/library-evidence';
import type { StandIn } from '../../data/probe';
import type { Host, HostLibrary, PluginLoader } from '../host';
import { describeRuntime, findRuntime, lackedByRuntime } from '../onnxruntime/find-runtime';
import { isRuntimeName } from '../onnxruntime/names';
import { backendHooks } from './abi';
import { isServerName, serverImports } from './hooks';
import {
  isUndecided,
  oldestServer,
  seekAcceptedVersion,
  serverName,
  serverNeed,
} from './oldest-server';
import type { VersionSighting } from './oldest-server';

/** What this folder tells its driver in the probe. */
export interface TritonSetup {
  backendConfig?: Record<string, string>;
  /** For `details`: the first minor version of the backend API to claim. */
  firstMinor?: number;
}

const linkedRuntimes = (files: LinkedFile[]) =>
  files.flatMap(({ linkage }) => linkage.needed.filter(isRuntimeName));

function standIns(users: Binary[]): StandIn[] {
  const symbols = users.flatMap(serverImports).map(({ name, version }) => ({ name, version }));
  const sonames = new Set(users.flatMap(({ needed }) => needed.filter(isServerName)));
  return (sonames.size > 0 ? [...sonames] : ['libtritonserver.so']).map((soname) => ({
    soname,
    symbols,
  }));
}

/** The runtime is loaded first only if it is the user's choice, or if the plugin could not find it. */
function runtimeToLoadFirst({ files, settings, found }: PluginLoader): HostLibrary | undefined {
  const isFoundByLoader = files.some(({ linkage }) => isRuntimeName(linkage.soname ?? ''));
  const fits = linkedRuntimes(files).includes(found?.linkage.soname ?? '');
  return fits && (settings.runtime !== undefined || !isFoundByLoader) ? found : undefined;
}

async function list(loader: PluginLoader): Promise<Listing> {
  const listing = await loader.list({ host: runtimeToLoadFirst(loader) });
  const { library, load } = listing;
  if (library.status === 'loaded') await seekAcceptedVersion(loader, load);
  if (isUndecided(load) && library.status === 'loaded') {
    library.unknownOldestHost = serverName;
    library.notes.push(
      "It looks at the server's API version. Opvet could not learn which it accepts.",
    );
  }
  load.details.push({ served: loader.settings.tritonApi } satisfies VersionSighting);
  const need = serverNeed(loader.binary, load);
  if (need) library.oldestHosts = [oldestServer(need), ...(library.oldestHosts ?? [])];
  return listing;
}

export const tritonHost: Host = {
  entry: backendHooks.start,
  find: async (files, settings) =>
    linkedRuntimes(files).length > 0 ? findRuntime(files, settings) : undefined,
  unmetImports: lackedByRuntime,
  standIns,
  setup: ({ backendConfig }): TritonSetup => ({ backendConfig }),
  list,
  checks: { 'load-unload': { observer: true }, 'process-exit': { observer: true } },
  planChecks: ({ found }) => ({ host: found, hostName: found && describeRuntime(found) }),
  checkCaveat: ({ exports }) =>
    Object.values(backendHooks).some((hook) => exports.includes(hook))
      ? undefined
      : 'It was loaded, and none of its hooks was run.',
};
