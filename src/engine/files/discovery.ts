// Finds plugins by reading files. Nothing here runs one.
import path from 'node:path';
import { libraryPath } from '../../binary/library-path';
import { definesAny } from '../../binary/read-binary';
import { unknownKind } from '../../data/library';
import type { Inspection } from '../../data/library';
import type { LibraryEvidence } from '../../data/library-evidence';
import type { Exclusion } from '../../data/settings';
import { defaultProfile } from '../../runtimes/identify';
import { inspectionOf, readEvidence } from '../load/read-library';
import { fileKind } from './file-kind';
import { walkFolder } from './walk';
import type { WalkOptions } from './walk';

export const libraryGlob = '**/*.{so,so.*,dylib,dll}';
const libraryName = /\.(so(\.\d+)*|dylib|dll)$/;

/** Other people's packages. Git-ignored folders are searched, since builds live there. */
const packageFolders = ['node_modules', 'site-packages'];

export interface DiscoveryOptions extends Pick<WalkOptions, 'onSkip' | 'signal'> {
  exclude?: Exclusion[];
  withPackages?: boolean;
  /** The entry point that the user has named for a library, given its spellings. */
  entryOf?: (spellings: string[]) => string | undefined;
}

/** One spelling of each file. $ORIGIN is the folder of a link, so one in the file's own folder is preferred. */
async function distinct(spellings: string[]): Promise<string[]> {
  const chosen = new Map<string, string>();
  const isAtHome = async (spelling: string, identity: string) =>
    (await libraryPath(path.dirname(spelling))) === path.dirname(identity);
  for (const spelling of spellings.toSorted()) {
    const identity = await libraryPath(spelling);
    const earlier = chosen.get(identity);
    if (!earlier || (!(await isAtHome(earlier, identity)) && (await isAtHome(spelling, identity))))
      chosen.set(identity, spelling);
  }
  return [...chosen.values()];
}

/** Every file below `folder` that is named like a shared library, once each. */
export async function libraryFiles(folder: string, options?: DiscoveryOptions): Promise<string[]> {
  return distinct(await libraryNames(folder, options));
}

async function walk(folder: string, options: DiscoveryOptions) {
  const { exclude = [], withPackages, onSkip, signal } = options;
  const isExcluded =
    exclude.length > 0
      ? (await import('../source/source-files')).excluder(folder, exclude)
      : () => false;
  const passesOver = (relative: string) =>
    (!withPackages && packageFolders.includes(path.basename(relative))) || isExcluded(relative);
  return walkFolder(folder, {
    isWanted: (name) => libraryName.test(name),
    passesOver,
    followsTopLinks: true,
    onSkip,
    signal,
  });
}

const walks = new Map<string, Promise<string[]>>();

/** The same under every name, as links give a library several. */
export function libraryNames(folder: string, options: DiscoveryOptions = {}): Promise<string[]> {
  if (options.signal ?? options.onSkip) return walk(folder, options);
  // Many libraries may lack one dependency, and all look for it at once.
  const key = JSON.stringify([folder, options]);
  const shared = walks.get(key) ?? walk(folder, options).finally(() => walks.delete(key));
  walks.set(key, shared);
  return shared;
}

/** True also of a library that was meant to be one, so that its fault gets explained. */
export function isPlugin({ library, file, entry, exportsNothing }: LibraryEvidence): boolean {
  if (library.kind !== unknownKind) return true;
  const { mangled, isSymbol } = defaultProfile.renamableEntry;
  if (file.binary && mangled(file.binary)) return true;
  // One that does export something may be a host, with its operators linked in.
  const isEntry = (name: string) => isSymbol(name) || isSymbol(name, entry);
  return exportsNothing && definesAny(library.path, isEntry);
}

/** Gives nothing for a file that a build has deleted since it was found. */
export async function readIfPresent(
  file: string,
  entry?: string,
): Promise<LibraryEvidence | undefined> {
  return readEvidence(file, { byName: false, entry }).catch((error: unknown) => {
    if (fileKind(file)) throw error;
    return undefined;
  });
}

export interface Discovered extends Inspection {
  /** The path by which it was found, which may be a link. */
  spelling: string;
}

export async function discoverLibraries(
  folder: string,
  options: DiscoveryOptions = {},
): Promise<Discovered[]> {
  const plugins = [];
  for (const file of await libraryFiles(folder, options)) {
    options.signal?.throwIfAborted();
    const evidence = await readIfPresent(file, options.entryOf?.([file, await libraryPath(file)]));
    const entry = evidence?.file.binary?.exports.find((name) => name === evidence.entry);
    if (evidence && isPlugin(evidence))
      plugins.push({ ...inspectionOf({ ...evidence, entry }), spelling: file });
  }
  return plugins;
}

/** The files that paths and globs name. A path is kept even if nothing is there yet. */
export async function expandLibraryPatterns(patterns: string[], folder: string): Promise<string[]> {
  const { globby, isDynamicPattern } = await import('globby');
  const files = await Promise.all(
    patterns.map(async (pattern) => {
      const literal = path.resolve(folder, pattern);
      if (!isDynamicPattern(pattern) || fileKind(literal)) return [literal];
      // Its own absolute paths would have each backslash turned into a slash.
      const found = await globby(pattern, { cwd: folder, dot: true, suppressErrors: true });
      return found.map((file) => path.resolve(folder, file));
    }),
  );
  return distinct(files.flat());
}
