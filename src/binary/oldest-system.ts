// The oldest glibc and libstdc++ that have every symbol version which some files ask for.
import path from 'node:path';
import type { Linkage } from '../data/binary';
import type { OldestHost } from '../data/library';
import { compareVersions } from '../data/numbers';

/** Each GLIBCXX_3.4.N, with the GCC that brought it, and the CXXABI_1.3.N if that came with it. */
const gccReleases: [glibcxx: number, gcc: string, cxxabi?: number][] = [
  [9, '4.2', 1],
  [10, '4.3', 2],
  [11, '4.4', 3],
  [14, '4.5', 4],
  [15, '4.6', 5],
  [17, '4.7', 6],
  [18, '4.8', 7],
  [20, '4.9', 8],
  [21, '5', 9],
  [22, '6', 10],
  [23, '7', 11],
  [24, '7.2'],
  [25, '8'],
  [26, '9', 12],
  [27, '9.2'],
  [28, '9.3'],
  [29, '11', 13],
  [30, '12'],
  [31, '13', 14],
  [32, '13.2'],
  [33, '14', 15],
  [34, '15'],
];

function glibcOf(symbolVersion: string): string | undefined {
  if (symbolVersion === 'GLIBC_ABI_DT_RELR') return '2.36';
  return /^GLIBC_([\d.]+)$/.exec(symbolVersion)?.[1];
}

function libstdcxxOf(symbolVersion: string): string | undefined {
  const [, family, version = ''] = /^(GLIBCXX|CXXABI)_([\d.]+)$/.exec(symbolVersion) ?? [];
  if (family !== 'CXXABI') return family && version;
  const wanted = Number(version.split('.')[2] ?? 0);
  const release = gccReleases.findLast(([, , cxxabi = Infinity]) => cxxabi <= wanted);
  return release ? `3.4.${release[0]}` : '3.4';
}

function gccOf(version: string): string | undefined {
  const release = gccReleases.find(([glibcxx]) => version === `3.4.${glibcxx}`);
  return release && `GCC ${release[1]}`;
}

/** The floors are those of the oldest Linux that any of the runtimes is built for. */
const libraries = [
  { name: 'glibc', floor: '2.17', releaseOf: glibcOf },
  { name: 'libstdc++', floor: '3.4.19', releaseOf: libstdcxxOf, aliasOf: gccOf },
];

/** `files` are a library, and then the dependencies that come with it. */
export function oldestSystem(files: { path: string; linkage: Linkage }[]): OldestHost[] {
  return libraries.flatMap(({ name, releaseOf, aliasOf }) => {
    const needs = files.flatMap((file, index) =>
      file.linkage.neededVersions.flatMap(({ version: asked }) => {
        const version = releaseOf(asked);
        const user = index === 0 ? 'it' : path.basename(file.path);
        return version ? { version, cause: `${user} uses ${asked}` } : [];
      }),
    );
    const [highest] = needs.sort((first, second) => compareVersions(second.version, first.version));
    return highest ? { name, ...highest, alias: aliasOf?.(highest.version) } : [];
  });
}

/** A need up to this release stops nobody. */
export const floorOf = (name: string) => libraries.find((each) => each.name === name)?.floor;
