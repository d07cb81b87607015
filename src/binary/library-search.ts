// Finds a dependency in the order that glibc's loader does, without running anything.
import path from 'node:path';
import type { Linkage } from '../model/binary';
import { readLinkage } from './read-binary';
import { readSystemCache } from './system-cache';

export interface LinkedFile {
  path: string;
  linkage: Linkage;
}

const multiarch: Record<string, string> = { x64: 'x86_64-linux-gnu', arm64: 'aarch64-linux-gnu' };

function systemFolders(architecture: string): string[] {
  const triplet = multiarch[architecture];
  const names = [...(triplet ? [`lib/${triplet}`] : []), 'lib64', 'lib'];
  return names.flatMap((name) => [`/${name}`, `/usr/${name}`]);
}

function* candidates(name: string, user: LinkedFile, searchPath: string[]): Generator<string> {
  if (name.includes('/')) {
    yield name;
    return;
  }
  const { rpath, runpath, architecture } = user.linkage;
  const origin = path.dirname(user.path);
  const own = (folders: string[]) =>
    folders.map((folder) => folder.replace(/\$ORIGIN\b|\$\{ORIGIN\}/g, () => origin));

  // RUNPATH comes after the search path, and switches RPATH off.
  const folders = [...own(runpath.length > 0 ? [] : rpath), ...searchPath, ...own(runpath)];
  for (const folder of folders) yield path.resolve(folder, name);
  yield* readSystemCache().get(name) ?? [];
  for (const folder of systemFolders(architecture)) yield path.join(folder, name);
}

/** The file that the loader takes when `user` asks for `name`. */
export function findDependency(
  name: string,
  user: LinkedFile,
  searchPath: string[],
): LinkedFile | undefined {
  for (const candidate of candidates(name, user, searchPath)) {
    const linkage = readLinkage(candidate).binary;
    if (linkage?.architecture === user.linkage.architecture) return { path: candidate, linkage };
  }
  return undefined;
}
