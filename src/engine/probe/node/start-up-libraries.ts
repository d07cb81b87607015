// What a Linux program has loaded before any plugin, worked out from the files.
import { resolveDependencies } from '../../../binary/dependency-tree';
import { findDependency } from '../../../binary/library-search';
import type { LinkedFile } from '../../../binary/library-search';
import { readLinkage } from '../../../binary/read-binary';

/** The program, and then its libraries. Empty for a script, and on other systems. */
export function startUpFiles(program: string, searchPath: string[]): LinkedFile[] {
  const linkage = readLinkage(program).binary;
  if (linkage?.format !== 'elf') return [];
  return resolveDependencies({ path: program, linkage }, searchPath).files;
}

function releaseOf(glibc: LinkedFile | undefined): number | undefined {
  const releases = (glibc?.linkage.definedVersions ?? []).flatMap((version) => {
    const [, minor] = /^GLIBC_2\.(\d+)$/.exec(version) ?? [];
    return minor ? Number(minor) : [];
  });
  return releases.length > 0 ? Math.max(...releases) : undefined;
}

/** In words, if the program brings a glibc that is older than the system's, as a snap does. */
export function olderGlibcOf(program: string): string | undefined {
  const linkage = readLinkage(program).binary;
  if (linkage?.format !== 'elf') return undefined;
  const [own, system] = [linkage, { ...linkage, rpath: [], runpath: [] }].map((each) =>
    releaseOf(findDependency('libc.so.6', { path: program, linkage: each }, [])),
  );
  return own && system && own < system
    ? `its own glibc 2.${own}, which is older than this system's 2.${system}`
    : undefined;
}
