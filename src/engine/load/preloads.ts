// Libraries that must be in the child before Node's own.
import { findDependency } from '../../binary/library-search';
import type { LinkedFile } from '../../binary/library-search';
import { readLinkage } from '../../binary/read-binary';
import { versionGaps } from '../../binary/unmet-needs';

/**
 * Node has loaded these before any plugin, so the loader ignores a plugin's own path to a newer
 * one and then finds versions missing.
 */
const heldByNode = ['libstdc++.so.6', 'libgcc_s.so.1'];

function nodesCopy(node: string, name: string, searchPath: string[]): LinkedFile | undefined {
  const linkage = readLinkage(node).binary;
  return linkage && findDependency(name, { path: node, linkage }, searchPath);
}

/** Each release of these keeps every version of the last, so the newest has the most. */
const versionsOf = (file?: LinkedFile) => file?.linkage.definedVersions.length ?? 0;

/** The copies of them that come in with a runtime. */
export function broughtBy(runtime: LinkedFile, searchPath: string[]): LinkedFile[] {
  return heldByNode.flatMap((name) => findDependency(name, runtime, searchPath) ?? []);
}

/** A copy that needs a newer glibc than Node's own would keep the child from starting. */
function suitsGlibc(copy: LinkedFile, node: string, searchPath: string[]): boolean {
  const glibc = nodesCopy(node, 'libc.so.6', searchPath);
  const byName = new Map(glibc && [['libc.so.6', glibc]]);
  return versionGaps({ files: [copy], byName }).length === 0;
}

/** `files` are all that the child is going to load. */
export function preloadsFor(node: string, files: LinkedFile[], searchPath: string[]): string[] {
  return heldByNode.flatMap((name) => {
    const [newest] = files
      .filter(({ linkage }) => linkage.soname === name)
      .sort((first, second) => versionsOf(second) - versionsOf(first));
    const held = newest && nodesCopy(node, name, searchPath);
    const isNewer = held && versionsOf(newest) > versionsOf(held);
    return isNewer && suitsGlibc(newest, node, searchPath) ? [newest.path] : [];
  });
}
