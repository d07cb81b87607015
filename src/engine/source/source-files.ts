// Which files are source.
import path from 'node:path';
import picomatch from 'picomatch';
import { fileKind } from '../files/file-kind';
import { libraryPath } from '../files/library-path';
import { walkFolder } from '../files/walk';
import type { Found, WalkOptions } from '../files/walk';
import { gitIgnorer } from './git-ignore';

const extensions = 'c cc cpp cxx c++ cu h hh hpp hxx h++ cuh inl ipp tpp'.split(' ');
const neverSource = ['**/.git', '**/node_modules'];

export function isSourceFile(file: string): boolean {
  return extensions.includes(path.extname(file).slice(1).toLowerCase());
}

/** A test of paths relative to a folder. A glob that names a folder covers everything in it. */
export function excluder(exclude: string[] = []): (relative: string) => boolean {
  const globs = [...neverSource, ...exclude]
    .map((glob) => glob.replace(/^\.?\//, '').replace(/\/$/, ''))
    .filter((glob) => glob !== '');
  const matches = picomatch([...globs, ...globs.map((glob) => `${glob}/**`)], { dot: true });
  return (relative) => matches(relative.split(path.sep).join('/'));
}

function passerOver(folder: string, exclude?: string[]): WalkOptions['passesOver'] {
  const [isExcluded, isIgnored] = [excluder(exclude), gitIgnorer(path.resolve(folder))];
  return (relative, isFolder) =>
    path.basename(relative).startsWith('.') ||
    isExcluded(relative) ||
    isIgnored(path.resolve(folder, relative), isFolder);
}

/** A link and its target would define everything twice, so a file is kept once, by its own name if it can be. */
async function onceEach(folder: string, { files, links }: Found): Promise<string[]> {
  if (links.length === 0) return files;
  const home = await libraryPath(folder);
  const kept = new Map(files.map((file) => [path.join(home, path.relative(folder, file)), file]));
  for (const link of links) {
    const target = await libraryPath(link);
    if (!kept.has(target)) kept.set(target, link);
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
  return onceEach(folder, await walkFolder(folder, { isWanted: isSourceFile, passesOver, onSkip }));
}

/** Tells, without walking the folder, that a listing would leave a file out: it is gone, hidden, ignored or excluded. */
export function isPlainlyUnlisted(folder: string, file: string, exclude?: string[]): boolean {
  const passesOver = passerOver(folder, exclude);
  const steps = path.relative(folder, file).split(path.sep);
  const isLeftOut = (_: string, depth: number) =>
    passesOver(path.join(...steps.slice(0, depth + 1)), depth < steps.length - 1);
  return fileKind(file) !== 'file' || steps.some(isLeftOut);
}
