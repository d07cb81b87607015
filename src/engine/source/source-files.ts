// Which files are source.
import path from 'node:path';
import picomatch from 'picomatch';
import { fileKind, isLink } from '../files/file-kind';
import { libraryPath } from '../files/library-path';
import { walkFolder } from '../files/walk';
import type { WalkOptions } from '../files/walk';
import { gitIgnorer } from './git-ignore';

const extensions = 'c cc cpp cxx c++ cu h hh hpp hxx h++ cuh inl ipp tpp'.split(' ');
const neverSource = ['**/.git', '**/node_modules'];

export function isSourceFile(file: string): boolean {
  return extensions.includes(path.extname(file).slice(1).toLowerCase());
}

/** A test of paths relative to a folder. A glob that names a folder covers everything in it. */
export function globMatcher(patterns: string[]): (relative: string) => boolean {
  const globs = patterns
    .map((glob) => glob.replace(/^\.?\//, '').replace(/\/$/, ''))
    .filter((glob) => glob !== '');
  const matches = picomatch([...globs, ...globs.map((glob) => `${glob}/**`)], { dot: true });
  return (relative) => matches(relative.split(path.sep).join('/'));
}

export const excluder = (exclude: string[] = []) => globMatcher([...neverSource, ...exclude]);

function passerOver(folder: string, exclude?: string[]): WalkOptions['passesOver'] {
  const [isExcluded, isIgnored] = [excluder(exclude), gitIgnorer(path.resolve(folder))];
  return (relative, isFolder) =>
    path.basename(relative).startsWith('.') ||
    isExcluded(relative) ||
    isIgnored(path.resolve(folder, relative), isFolder);
}

/** A link and its target would define everything twice, so a file is kept once, by its own name if it can be. */
export async function onceEach(files: string[]): Promise<string[]> {
  const links = new Set(files.filter(isLink));
  if (links.size === 0) return files;
  const kept = new Map<string, string>();
  for (const file of [...files.filter((each) => !links.has(each)), ...links]) {
    const target = await libraryPath(file);
    if (!kept.has(target)) kept.set(target, file);
  }
  return [...kept.values()].sort();
}

/** The absolute, sorted paths of the C, C++ and CUDA files that are neither hidden, ignored nor excluded. */
export async function listSourceFiles(
  folder: string,
  exclude?: string[],
  onSkip?: WalkOptions['onSkip'],
): Promise<string[]> {
  const passesOver = passerOver(folder, exclude);
  return onceEach(await walkFolder(folder, { isWanted: isSourceFile, passesOver, onSkip }));
}

/** Tells, without walking the folder, that a listing would leave a file out: it is gone, hidden, ignored or excluded. */
export function isPlainlyUnlisted(folder: string, file: string, exclude?: string[]): boolean {
  const passesOver = passerOver(folder, exclude);
  const steps = path.relative(folder, file).split(path.sep);
  const isLeftOut = (_: string, depth: number) =>
    passesOver(path.join(...steps.slice(0, depth + 1)), depth < steps.length - 1);
  return fileKind(file) !== 'file' || steps.some(isLeftOut);
}
