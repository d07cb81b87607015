// Finds dependencies in the order that glibc's loader does, without running anything.
import path from 'node:path';
import type { Linkage } from '../model/binary';
import { readLinkage } from './read-binary';
import { systemCache } from './system-cache';

export interface LinkedFile {
  /** As the loader would spell it. $ORIGIN is this path's folder, even if the file is a link. */
  path: string;
  linkage: Linkage;
  /** The file that brought this one in. */
  user?: LinkedFile;
}

const multiarch: Record<string, string> = { x64: 'x86_64-linux-gnu', arm64: 'aarch64-linux-gnu' };

function systemFolders(architecture: string): string[] {
  const triplet = multiarch[architecture];
  const names = [...(triplet ? [`lib/${triplet}`] : []), 'lib64', 'lib'];
  return names.flatMap((name) => [`/${name}`, `/usr/${name}`]);
}

function expand(folders: string[], file: LinkedFile): string[] {
  return folders.map((folder) =>
    folder.replace(/\$ORIGIN\b|\$\{ORIGIN\}/g, () => path.dirname(file.path)),
  );
}

/** An RPATH also serves the dependencies of dependencies. A RUNPATH in the same file switches it off. */
function inheritedRpath(file: LinkedFile | undefined): string[] {
  if (!file) return [];
  const { rpath, runpath } = file.linkage;
  return [...(runpath.length > 0 ? [] : expand(rpath, file)), ...inheritedRpath(file.user)];
}

function* candidates(name: string, user: LinkedFile, searchPath: string[]): Generator<string> {
  if (name.includes('/')) {
    yield* expand([name], user);
    return;
  }
  const { runpath, architecture } = user.linkage;
  const folders = [
    ...(runpath.length > 0 ? [] : inheritedRpath(user)),
    ...searchPath,
    ...expand(runpath, user),
  ];
  // Not path.join: ".." must be left for the system, which applies it after following links.
  for (const folder of folders) yield `${folder || '.'}/${name}`;
  yield* systemCache().get(name) ?? [];
  for (const folder of systemFolders(architecture)) yield `${folder}/${name}`;
}

/** The file that the loader takes when `user` asks for `name`. */
export function findDependency(
  name: string,
  user: LinkedFile,
  searchPath: string[],
): LinkedFile | undefined {
  for (const candidate of candidates(name, user, searchPath)) {
    const linkage = readLinkage(candidate).binary;
    if (linkage?.architecture === user.linkage.architecture)
      return { path: candidate, linkage, user };
  }
  return undefined;
}

/** `root` and the files that come in with it, in the loader's order, without those that `skip` names. */
export function loadedWith(
  root: LinkedFile,
  searchPath: string[],
  skip: (name: string) => boolean,
): LinkedFile[] {
  const files = [root];
  const seen = new Set([root.linkage.soname]);
  for (const user of files) {
    for (const name of user.linkage.needed) {
      if (seen.has(name) || skip(name)) continue;
      seen.add(name);
      const file = findDependency(name, user, searchPath);
      if (file) files.push(file);
    }
  }
  return files;
}
