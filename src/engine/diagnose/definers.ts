// Looks through the project and the system for what a library lacks. This runs only when something is missing.
import { readdirSync } from 'node:fs';
import path from 'node:path';
import { setImmediate as breathe } from 'node:timers/promises';
import { fits } from '../../binary/library-search';
import { readDefined, readLinkage } from '../../binary/read-binary';
import { systemCache } from '../../binary/system-cache';
import type { Import, Linkage } from '../../data/binary';
import { libraryNames } from '../files/discovery';

/** They replace functions of other libraries, and nobody should link them for those. */
const interposer = /^lib(a|hwa|l|t|ub)san|^libc_malloc_debug|^libmemusage/;

function filesBeside(file: string): string[] {
  try {
    return readdirSync(path.dirname(file))
      .filter((name) => /\.(so|dylib|dll)\b/i.test(name))
      .map((name) => path.join(path.dirname(file), name));
  } catch {
    return [];
  }
}

/** How near a file is to another. Of `out/Release/lib` and `out/Debug/lib`, a Release plugin is nearer to the first. */
function nearness(file: string, other: string): number {
  const [mine = [], theirs = []] = [file, other].map((each) => path.dirname(each).split(path.sep));
  const parting = mine.findIndex((name, index) => name !== theirs[index]);
  const shared = parting < 0 ? mine.length : parting;
  const [myRest = [], theirRest = []] = [mine, theirs].map((names) => names.slice(shared));
  const alike = myRest.filter((name) => theirRest.includes(name)).length;
  return 10_000 * shared + 100 * alike - myRest.length;
}

/** The libraries of the project and those beside the plugin that it could be linked with, by every name and nearest first. */
export async function projectLibraries(
  plugin: string,
  linkage: Linkage,
  folders: string[],
): Promise<string[]> {
  const inFolders = await Promise.all(
    folders.map((folder) => libraryNames(folder, { withPackages: true })),
  );
  return [...new Set([...filesBeside(plugin), ...inFolders.flat()])]
    .filter((file) => fits(readLinkage(file).binary, linkage))
    .sort((first, second) => nearness(second, plugin) - nearness(first, plugin));
}

/** For each symbol that some library defines, the first that does. */
export async function findDefiners(
  symbols: Import[],
  inProject: string[],
  linkage: Linkage,
): Promise<Map<Import, string>> {
  const onSystem = [...systemCache()]
    .filter(([name]) => !interposer.test(name))
    .flatMap(([, files]) => files);
  const providers = new Map<Import, string>();
  let left = symbols;
  for (const [index, file] of [...inProject, ...onSystem].entries()) {
    if (left.length === 0) break;
    if (index % 20 === 0) await breathe();
    const defined = readDefined(file, left);
    if (defined.length === 0 || !fits(readLinkage(file).binary, linkage)) continue;
    for (const symbol of defined) providers.set(symbol, file);
    left = left.filter((symbol) => !providers.has(symbol));
  }
  return providers;
}
