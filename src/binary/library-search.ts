// Finds dependencies in the order that each system's loader does, without running anything.
import path from 'node:path';
import type { Linkage } from '../data/binary';
import type { Dependency, FoundBy } from '../data/links';
import { readLinkage } from './read-binary';
import { systemCache } from './system-cache';

export interface LinkedFile {
  /** As the loader would spell it. $ORIGIN is this path's folder, even if the file is a link. */
  path: string;
  linkage: Linkage;
  /** The file that brought this one in. */
  user?: LinkedFile;
  foundBy?: FoundBy;
}

type Candidate = [file: string, by: FoundBy];

const multiarch: Record<string, string> = {
  x64: 'x86_64-linux-gnu',
  arm64: 'aarch64-linux-gnu',
  ia32: 'i386-linux-gnu',
};

/** What distributions call their library folder, which is also what $LIB stands for. */
function libraryFolders({ architecture }: Linkage): string[] {
  const triplet = multiarch[architecture];
  return [...(triplet ? [`lib/${triplet}`] : []), 'lib64', 'lib'];
}

function expand(folders: string[], file: LinkedFile): string[] {
  return folders
    .map((folder) =>
      folder.replace(/\$ORIGIN\b|\$\{ORIGIN\}|^@loader_path/g, () => path.dirname(file.path)),
    )
    .flatMap((folder) => [
      ...new Set(
        libraryFolders(file.linkage).map((name) => folder.replace(/\$LIB\b|\$\{LIB\}/g, name)),
      ),
    ]);
}

/** An RPATH also serves the dependencies of dependencies. A RUNPATH in the same file switches it off. */
function inheritedRpath(file: LinkedFile | undefined): string[] {
  if (!file) return [];
  const { rpath, runpath } = file.linkage;
  return [...(runpath.length > 0 ? [] : expand(rpath, file)), ...inheritedRpath(file.user)];
}

/** Not path.join: ".." must be left for the system, which applies it after following links. */
function within(folders: string[], name: string, by: FoundBy): Candidate[] {
  return folders.map((folder) => [`${folder || '.'}/${name}`, by]);
}

function* elfCandidates(
  name: string,
  user: LinkedFile,
  searchPath: string[],
): Generator<Candidate> {
  const { runpath } = user.linkage;
  if (runpath.length === 0) yield* within(inheritedRpath(user), name, 'rpath');
  yield* within(searchPath, name, 'search-path');
  yield* within(expand(runpath, user), name, 'runpath');
  for (const file of systemCache().get(name) ?? []) yield [file, 'system-cache'];
  yield* within(
    libraryFolders(user.linkage).flatMap((folder) => [`/${folder}`, `/usr/${folder}`]),
    name,
    'system-folder',
  );
}

/** For a DLL loaded as ONNX Runtime loads one, the folder of the first DLL serves all that it brings in. */
function peCandidates(name: string, user: LinkedFile, searchPath: string[]): Candidate[] {
  if (user.user) return peCandidates(name, user.user, searchPath);
  const windows = process.env.SystemRoot;
  const system = windows ? [path.join(windows, 'System32'), windows] : [];
  const isSystems = (folder: string) => system.some((each) => path.relative(each, folder) === '');
  return [
    ...within([path.dirname(user.path)], name, 'beside'),
    ...within(system, name, 'system-folder'),
    ...within(
      searchPath.filter((folder) => !isSystems(folder)),
      name,
      'search-path',
    ),
  ];
}

const byPath = (name: string, user: LinkedFile) =>
  expand([name], user).map((file): Candidate => [file, 'path']);

/** dyld tries the search path first, with the last part of any install name. */
function machOCandidates(name: string, user: LinkedFile, searchPath: string[]): Candidate[] {
  const [, inRpath] = /^@rpath\/(.*)/.exec(name) ?? [];
  return [
    ...within(searchPath, path.basename(name), 'search-path'),
    ...(inRpath ? within(inheritedRpath(user), inRpath, 'rpath') : byPath(name, user)),
  ];
}

function candidates(name: string, user: LinkedFile, searchPath: string[]): Iterable<Candidate> {
  switch (user.linkage.format) {
    case 'pe':
      return peCandidates(name, user, searchPath);
    case 'mach-o':
      return machOCandidates(name, user, searchPath);
    case 'elf':
      return name.includes('/') ? byPath(name, user) : elfCandidates(name, user, searchPath);
  }
}

/** Windows's API sets and macOS's shared cache hold libraries that are not files. */
export function mayHaveNoFile(name: string, { format }: Linkage): boolean {
  if (format === 'pe') return /^(api|ext)-/i.test(name);
  return format === 'mach-o' && /^(\/usr\/lib\/|\/System\/|@executable_path\/)/.test(name);
}

export function fits(linkage: Linkage | undefined, user: Linkage): linkage is Linkage {
  return linkage?.format === user.format && linkage.architecture === user.architecture;
}

/** The file that the loader takes when `user` asks for `name`. */
export function findDependency(
  name: string,
  user: LinkedFile,
  searchPath: string[],
): LinkedFile | undefined {
  for (const [file, foundBy] of candidates(name, user, searchPath)) {
    const { binary: linkage, problem } = readLinkage(file);
    if (fits(linkage, user.linkage)) return { path: file, linkage, user, foundBy };
    // The loader passes over another architecture, but not over a broken file.
    if (problem && problem.cause !== 'unreadable') return undefined;
  }
  return undefined;
}

/** Where the search for a missing dependency went. */
export function describeSearch(
  name: string,
  user: LinkedFile,
  searchPath: string[],
): Pick<Dependency, 'searched' | 'unusable'> {
  const files = [...candidates(name, user, searchPath)].map(([file]) => file);
  const searched = [...new Set(files.map((file) => path.dirname(file)))];
  const readings = files.map((file) => ({ file, ...readLinkage(file) }));
  const broken = readings.find(({ problem }) => problem && problem.cause !== 'unreadable');
  const { file, binary, problem } = broken ?? readings.find((reading) => reading.binary) ?? {};
  return {
    searched,
    unusable:
      file === undefined ? undefined : { path: file, architecture: binary?.architecture, problem },
  };
}
