// The oldest release of ONNX Runtime that a plugin can use.
import type { Library } from '../../data/library';
import type { Listing } from '../../data/library-evidence';
import type { PluginLoader } from '../host';
import { firstApiWith } from './element-support';
import type { OrtSetup, OrtSighting } from './job';
import { declaredApi, ortOperatorsOf } from './operator';
import { releaseOf } from './release';
import { firstLenientApi } from './rules/release';

interface Need {
  api: number;
  cause: string;
}

const hostName = 'ONNX Runtime';

const highestOf = (needs: Need[]) =>
  needs.reduce((highest, need) => (need.api > highest.api ? need : highest));

function needOfOperators(library: Library): Need {
  const declared = declaredApi(library);
  const types = ortOperatorsOf(library).flatMap(({ inputs, outputs }) => [...inputs, ...outputs]);
  return highestOf([
    { api: Math.min(declared, firstLenientApi), cause: `its operators declare API ${declared}` },
    ...[...new Set(types.map(({ type }) => type))].map((type) => ({
      api: firstApiWith(type),
      cause: `an operator uses ${type}`,
    })),
  ]);
}

const askingFor = (api: number): Need => ({ api, cause: `it asks for API ${api}` });

function needOfLink({ standIns }: PluginLoader): Need[] {
  const versions = standIns.flatMap(({ symbols }) =>
    symbols.flatMap(({ version }) => version ?? []),
  );
  const linked = releaseOf(versions);
  return linked ? [{ api: linked.api, cause: `it links release ${linked.name}` }] : [];
}

/** Whether it registers as much in a release of that API, and declares nothing that is newer. */
async function copesWith(api: number, loader: PluginLoader, listed: Library): Promise<boolean> {
  const setup: OrtSetup = { release: `1.${api}.0`, highestApi: api };
  const { library } = await loader.list({ task: 'details', setup });
  return (
    library.status === 'loaded' &&
    library.operators.length >= listed.operators.length &&
    needOfOperators(library).api <= api
  );
}

/**
 * A plugin may make do with less than it asks for. Each try costs a child, so it is tried only on a
 * sign: it reads the release's name, or its operators declare an older API than it asks for. API 1
 * is no such sign, as that is what a table has when nobody chose.
 */
function mayAdapt({ library, load }: Listing): boolean {
  const declared = declaredApi(library);
  return (
    (load.details as OrtSighting[]).some(({ readsRelease }) => readsRelease) ||
    (declared > 1 && declared < (load.apiVersion ?? 0))
  );
}

async function lowered(need: Need, loader: PluginLoader, { library }: Listing): Promise<Need> {
  let [fails, works] = [0, need.api];
  // Most do not adapt, which the release just below shows at once.
  for (let api = works - 1; api > fails; api = (fails + works) >> 1) {
    if (await copesWith(api, loader, library)) works = api;
    else fails = api;
  }
  return works === need.api ? need : { api: works, cause: 'it registers less with older ones' };
}

async function needOf(loader: PluginLoader, listing: Listing): Promise<Need> {
  const { library, load } = listing;
  const need = highestOf([askingFor(load.apiVersion ?? 0), needOfOperators(library)]);
  return mayAdapt(listing) ? lowered(need, loader, listing) : need;
}

function state({ library }: Listing, needs: Need[]): void {
  const { api, cause } = highestOf(needs);
  if (api === 0) return;
  const oldest = { name: hostName, version: `1.${api}`, cause };
  library.oldestHosts = [oldest, ...(library.oldestHosts ?? [])];
}

export async function stateOldestRelease(loader: PluginLoader, listing: Listing): Promise<void> {
  if (listing.library.status !== 'loaded') return;
  // Only the imitation can pose as another release.
  if (listing.load.usedHost && mayAdapt(listing)) {
    listing.library.unknownOldestHost = hostName;
    listing.library.notes.push('It may adapt to its runtime, so its oldest one is not known.');
  } else state(listing, [await needOf(loader, listing), ...needOfLink(loader)]);
}

export function stateOldestReleaseOfProvider(listing: Listing, firstApi: number): void {
  if (listing.library.status !== 'loaded') return;
  state(listing, [
    { api: firstApi, cause: 'no older one loads provider plugins' },
    askingFor(listing.load.apiVersion ?? 0),
    needOfOperators(listing.library),
  ]);
}
