// The oldest Triton that a plugin can use: by the functions that it imports, and by what it accepts when asked.
import type { Binary } from '../../data/binary';
import type { OldestHost } from '../../data/library';
import type { LoadEvidence } from '../../data/library-evidence';
import { compareVersions } from '../../data/numbers';
import type { PluginLoader } from '../host';
import { apiVersion } from './abi';
import { firstReleases, newestRelease, serverReleases } from './function-names';
import { serverImports } from './hooks';
import type { TritonSetup } from './host';
import { meantBy } from './misspelling';

/** What a load's `details` hold. */
export interface VersionSighting {
  /** The backend asked for the server's version. */
  asks?: true;
  /** The minor version that the server is about to claim, and the one with which the backend started. */
  claims?: number;
  accepts?: number;
  /** The version that the user's server has, if they gave one. */
  served?: string;
}

export interface ServerNeed {
  minor: number;
  /** Absent if it is later than any that Opvet knows. */
  release?: string;
  cause: string;
  /** What an older server does. */
  effect: string;
}

export const sightingsOf = (load?: LoadEvidence) => (load?.details ?? []) as VersionSighting[];
const newestMinor = Math.max(...serverReleases.map(({ minor }) => minor));

/** Starts the backend with each version in turn. One that aborts on a version costs a new child. */
export async function seekAcceptedVersion(loader: PluginLoader, listed: LoadEvidence) {
  if (!sightingsOf(listed).some(({ asks }) => asks)) return;
  for (let firstMinor = 0; firstMinor <= newestMinor + 1;) {
    const setup: TritonSetup = { backendConfig: loader.settings.backendConfig, firstMinor };
    const host = listed.usedHost ? loader.found : undefined;
    const { load } = await loader.list({ task: 'details', setup, host });
    const last = sightingsOf(load).findLast(({ asks }) => !asks);
    if (last?.accepts !== undefined) listed.details.push(last);
    if (last?.claims === undefined || load.ending.by === 'deadline') return;
    firstMinor = last.claims + 1;
  }
}

/** Whether the backend looks at the version, and Opvet could not learn which it accepts. */
export const isUndecided = (load?: LoadEvidence) =>
  sightingsOf(load).some(({ asks }) => asks) &&
  sightingsOf(load).every(({ accepts }) => accepts === undefined);

function needOfImport(name: string): ServerNeed[] {
  const first = firstReleases.get(name);
  const effect = 'An older server lacks that function, and refuses the library';
  if (first) return [{ ...first, cause: `it uses ${name}`, effect }];
  const cause = `it uses ${name}, which no release up to ${newestRelease} has`;
  return meantBy(name) ? [] : [{ minor: newestMinor, cause, effect }];
}

function needOfStart({ accepts: minor }: VersionSighting): ServerNeed[] {
  if (minor === undefined) return [];
  const release = serverReleases.find((each) => each.minor >= minor)?.release;
  const cause = `it refuses a backend API below ${apiVersion.major}.${minor}`;
  return [{ minor, release, cause, effect: 'No model that uses it can load there' }];
}

export function serverNeed(binary: Binary, load?: LoadEvidence): ServerNeed | undefined {
  const imports = serverImports(binary).filter(({ weak }) => !weak);
  const needs = [
    ...sightingsOf(load).flatMap(needOfStart),
    ...imports.flatMap(({ name }) => needOfImport(name)),
  ];
  const lateness = ({ release = '99' }: ServerNeed) => release;
  return needs.sort(
    (first, second) =>
      second.minor - first.minor || compareVersions(lateness(second), lateness(first)),
  )[0];
}

export const serverName = 'Triton backend API';

export function oldestServer({ minor, release, cause }: Omit<ServerNeed, 'effect'>): OldestHost {
  const alias = release ? `Triton ${release}` : `Triton after ${newestRelease}`;
  return { name: serverName, version: `${apiVersion.major}.${minor}`, alias, cause };
}
