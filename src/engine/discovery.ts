// Finds plugins by reading files. Nothing here runs one.
import { readdir, realpath } from 'node:fs/promises';
import path from 'node:path';
import type { Inspection } from '../model/library';
import type { LibraryEvidence } from '../model/library-evidence';
import type { LoadSettings } from '../model/settings';
import { mangledEntry } from '../runtimes/onnxruntime/profile';
import { fileKind } from './file-kind';
import { libraryPath } from './library-path';
import { inspectionOf, readEvidence } from './read-library';

export const libraryGlob = '**/*.{so,so.*,dylib,dll}';
const libraryName = /\.(so(\.\d+)*|dylib|dll)$/;

/** Other people's packages. Git-ignored folders are searched, since builds live there. */
const packageFolders = ['**/node_modules', '**/site-packages'];

export interface DiscoveryOptions {
  exclude?: string[];
  signal?: AbortSignal;
}

/** `build` and `bazel-bin` are often links. Deeper links are not followed, as they may loop. */
async function linkedFolders(folder: string): Promise<string[]> {
  const home = await realpath(folder);
  const names = [];
  for (const entry of await readdir(folder, { withFileTypes: true })) {
    if (!entry.isSymbolicLink()) continue;
    const target = await libraryPath(path.join(folder, entry.name));
    const leadsBack = !path.relative(target, home).startsWith('..');
    if (!leadsBack && fileKind(target) === 'folder') names.push(entry.name);
  }
  return names;
}

/** The first spelling of each file. A link's folder is where the loader looks for $ORIGIN. */
async function distinct(spellings: string[]): Promise<string[]> {
  const first = new Map<string, string>();
  for (const spelling of spellings.toSorted()) {
    const identity = await libraryPath(spelling);
    if (!first.has(identity)) first.set(identity, spelling);
  }
  return [...first.values()];
}

/** Every file below `folder` that is named like a shared library, once each. */
export async function libraryFiles(folder: string, exclude: string[] = []): Promise<string[]> {
  return distinct(await libraryNames(folder, { exclude }));
}

/** The same under every name, as links give a library several. */
export async function libraryNames(
  folder: string,
  { exclude = [] as string[], withPackages = false },
): Promise<string[]> {
  const { convertPathToPattern, globby } = await import('globby');
  const options = {
    cwd: folder,
    ignore: ['**/.git', ...(withPackages ? [] : packageFolders), ...exclude],
    absolute: true,
    dot: true,
    onlyFiles: false,
    followSymbolicLinks: false,
    suppressErrors: true,
  };
  const patterns = (await linkedFolders(folder)).map(
    (name) => `${convertPathToPattern(name)}/${libraryGlob}`,
  );
  // One search each: together they would be merged into a single walk that skips the links.
  const found = await Promise.all(
    [libraryGlob, ...patterns].map((pattern) => globby(pattern, options)),
  );
  return found
    .flat()
    .filter((file) => libraryName.test(file) && fileKind(file) === 'file')
    .sort();
}

/** True also of a library that was meant to be one, so that its fault gets explained. */
export function isPlugin({ library, file }: LibraryEvidence): boolean {
  return (
    library.kind !== 'unknown' ||
    (file.binary !== undefined && mangledEntry(file.binary) !== undefined)
  );
}

export async function readIfPlugin(
  file: string,
  settings: LoadSettings = {},
): Promise<Inspection | undefined> {
  if (fileKind(file) !== 'file') return undefined;
  const evidence = await readEvidence(file, { byName: false, entry: settings.entry });
  return isPlugin(evidence) ? inspectionOf(evidence, settings) : undefined;
}

export async function discoverLibraries(
  folder: string,
  { exclude, signal }: DiscoveryOptions = {},
): Promise<Inspection[]> {
  const plugins = [];
  for (const file of await libraryFiles(folder, exclude)) {
    signal?.throwIfAborted();
    const plugin = await readIfPlugin(file);
    if (plugin) plugins.push(plugin);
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
      return globby(pattern, { cwd: folder, absolute: true, dot: true, suppressErrors: true });
    }),
  );
  return distinct(files.flat());
}
