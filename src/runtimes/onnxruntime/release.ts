import type { Linkage } from '../../data/binary';
import type { Library } from '../../data/library';
import { flatten } from '../../data/links';
import { isRuntimeName } from './names';

export interface Release {
  /** Such as `1.16.3`. */
  name: string;
  /** The highest API version that it serves, which is its minor number. */
  api: number;
}

/** Each release gives its exports one symbol version, such as VERS_1.16.3. */
export function releaseOf(symbolVersions: string[]): Release | undefined {
  for (const version of symbolVersions) {
    const [, name, minor] = /^VERS_(\d+\.(\d+)\.\d+)/.exec(version) ?? [];
    if (name) return { name, api: Number(minor) };
  }
  return undefined;
}

/** The release that a runtime's file is of. A DLL that was built by hand has the version 0.0. */
export function releaseOfFile({ definedVersions, fileVersion = '' }: Linkage): Release | undefined {
  const minor = /^1\.(\d+)/.exec(fileVersion)?.[1];
  return minor ? { name: fileVersion, api: Number(minor) } : releaseOf(definedVersions);
}

/** The highest API version that a release serves. */
export const apiOf = (release: string) => Number(release.split('.')[1]);

export const runtimeLink = ({ dependencies }: Library) =>
  flatten(dependencies).find(({ dependency }) => isRuntimeName(dependency.name))?.dependency;

/**
 * Whether the loader adds the linked runtime to a host that has another. It goes by the soname,
 * which in 1.16 and before has the whole release in it, and in recent ones only the 1.
 */
export function bringsOwnRuntime(library: Library, hostSoname: string | undefined): boolean {
  const link = runtimeLink(library);
  return link?.path !== undefined && link.name !== hostSoname;
}
