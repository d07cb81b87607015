// Lists a folder's source files.
import path from 'node:path';
import picomatch from 'picomatch';
import { isWithin } from '../../data/paths';
import type { Exclusion, RootedGlob } from '../../data/settings';
import { fileKind, isLink, realFolder } from '../files/file-kind';
import { walkFolder } from '../files/walk';
import type { WalkOptions } from '../files/walk';
import { gitIgnorer } from './git-ignore';
import { isSourceFile } from './source-text';

const neverSource = ['**/.git', '**/node_modules'];

/** A test of paths relative to a folder. A glob that names a folder covers everything in it. */
function globMatcher(patterns: string[]): (relative: string) => boolean {
  const globs = patterns
    .map((glob) => glob.replace(/^\.?\//, '').replace(/\/$/, ''))
    .filter((glob) => glob !== '');
  const matches = picomatch([...globs, ...globs.map((glob) => `${glob}/**`)], { dot: true });
  return (relative) => matches(relative.split(path.sep).join('/'));
}

/** A test of paths relative to `folder`. A glob that covers the folder itself yields to the user's naming of it. */
function rootedMatcher(
  folder: string,
  { base, pattern }: RootedGlob,
): (relative: string) => boolean {
  const matches = globMatcher([pattern]);
  // Either of the two may be spelled through a link.
  const [from, to] = isWithin(base, path.resolve(folder))
    ? [base, folder]
    : [realFolder(base), realFolder(folder)];
  function covers(relative: string): boolean {
    const file = path.resolve(to, relative);
    return isWithin(from, file) && matches(path.relative(from, file));
  }
  return covers('.') ? () => false : covers;
}

/** A test of paths relative to `folder`. */
export function excluder(folder: string, exclude: Exclusion[] = []): (relative: string) => boolean {
  const bare = globMatcher([...neverSource, ...exclude.filter((each) => typeof each === 'string')]);
  const rooted = exclude.flatMap((each) =>
    typeof each === 'string' ? [] : rootedMatcher(folder, each),
  );
  return (relative) => bare(relative) || rooted.some((covers) => covers(relative));
}

function passerOver(folder: string, exclude?: Exclusion[]): WalkOptions['passesOver'] {
  const [isExcluded, isIgnored] = [excluder(folder, exclude), gitIgnorer(path.resolve(folder))];
  return (relative, isFolder) =>
    path.basename(relative).startsWith('.') ||
    isExcluded(relative) ||
    isIgnored(path.resolve(folder, relative), isFolder);
}

/** A link and its target would define everything twice, so a file is kept once, by its own name if it can be. */
export function onceEach(files: string[]): string[] {
  const links = new Set(files.filter(isLink));
  if (links.size === 0) return files;
  const [kept, realFolders] = [new Map<string, string>(), new Map<string, string>()];
  for (const file of [...files.filter((each) => !links.has(each)), ...links]) {
    const { dir, base } = path.parse(file);
    const home = realFolders.get(dir) ?? realFolder(dir);
    realFolders.set(dir, home);
    const target = links.has(file) ? realFolder(file) : path.join(home, base);
    if (!kept.has(target)) kept.set(target, file);
  }
  return [...kept.values()].sort();
}

/** The absolute, sorted paths of the C, C++ and CUDA files that are neither hidden, ignored nor excluded. */
export async function listSourceFiles(
  folder: string,
  exclude?: Exclusion[],
  onSkip?: WalkOptions['onSkip'],
): Promise<string[]> {
  const passesOver = passerOver(folder, exclude);
  return onceEach(await walkFolder(folder, { isWanted: isSourceFile, passesOver, onSkip }));
}

/** Tells, without walking the folder, that a listing would leave a file out: it is gone, hidden, ignored or excluded. */
export function isPlainlyUnlisted(folder: string, file: string, exclude?: Exclusion[]): boolean {
  const passesOver = passerOver(folder, exclude);
  const steps = path.relative(folder, file).split(path.sep);
  const isLeftOut = (_: string, depth: number) =>
    passesOver(path.join(...steps.slice(0, depth + 1)), depth < steps.length - 1);
  return fileKind(file) !== 'file' || steps.some(isLeftOut);
}
