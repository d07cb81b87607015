// Lists a plugin against an imitation of ONNX Runtime, and against a real one only if it must.
import type { Listing } from '../../data/library-evidence';
import type { Host, PluginLoader } from '../host';
import { findRuntime, lackedByRuntime, namedRuntime } from './find-runtime';
import type { OrtSetup } from './job';
import { stateOldestRelease, stateOldestReleaseOfProvider } from './oldest-release';
import { oldestProviderApi } from './provider-abi';
import { apiOf } from './release';
import { runtimeStandIns } from './stand-ins';

/** What operator libraries and providers have in common. */
export const imitatedHost = {
  checkSettings: namedRuntime,
  find: findRuntime,
  unmetImports: lackedByRuntime,
  standIns: runtimeStandIns,
  setup: (_settings, found): OrtSetup => ({ release: found?.release }),
} satisfies Partial<Host>;

export const attributeLearning: Host['attributes'] = {
  hostInputs: async (operators) => (await import('./carrier-model')).carriersOf(operators),
  nodesIn: async (...given) => (await import('./model/operator-nodes')).nodesIn(...given),
};

export async function listOperators(loader: PluginLoader): Promise<Listing> {
  const listing = await listRegistration(loader);
  await stateOldestRelease(loader, listing);
  return listing;
}

async function listRegistration(loader: PluginLoader): Promise<Listing> {
  const release = loader.found?.release;
  const highestApi = release ? apiOf(release) : Infinity;
  const listing = await listWithAnyRuntime(loader, { release });
  const { apiVersion = 0 } = listing.load;
  if (apiVersion <= highestApi || listing.library.status !== 'loaded') return listing;

  // A plugin may ask for the newest API first, and make do with an older one.
  const limited = await listWithAnyRuntime(loader, { release, highestApi });
  if (limited.library.status === 'loaded' && limited.library.operators.length > 0) return limited;
  listing.load.insistsOnApi = apiVersion;
  return listing;
}

async function listWithAnyRuntime(loader: PluginLoader, setup: OrtSetup): Promise<Listing> {
  const listing = await loader.list({ setup });
  const [wanted] = listing.load.unsupported;
  const { found: host } = loader;
  if (!wanted || !host) return listing;

  const retried = await loader.list({ setup, host });
  const source = `${host.path}, ${host.origin}`;
  if (retried.load.step.inHost) {
    const { failure } = retried.load;
    const why = failure?.cause === 'loader' ? `: ${failure.text}` : '';
    listing.library.notes.push(`The runtime ${source}, does not load${why}.`);
    return listing;
  }
  retried.library.notes.push(`Registration calls ${wanted}, so it ran against ${source}.`);
  return retried;
}

/** Adds the devices, which only a real runtime can tell. A fault that only this meets is for the checks. */
export async function listProvider(loader: PluginLoader): Promise<Listing> {
  const listing = await listRegistration(loader);
  stateOldestReleaseOfProvider(listing, oldestProviderApi);
  const { library, load } = listing;
  const { found: host } = loader;
  const isReady = library.status === 'loaded' && !load.insistsOnApi;
  if (!isReady || !host?.release || apiOf(host.release) < oldestProviderApi) return listing;

  const details = (await loader.list({ task: 'details', host })).library;
  library.sections.push(...details.sections);
  const source = `${host.path}, ${host.origin}`;
  library.notes.push(
    details.status === 'loaded'
      ? `Devices were listed with ${source}.`
      : `It could not be registered with ${source}. Check its lifecycle to see why.`,
  );
  return listing;
}
