// `opvet lint`: one pass over files and folders, in the calling thread.
import { stat } from 'node:fs/promises';
import path from 'node:path';
import { InputError } from '../../data/input-error';
import type { SkippedFile } from '../../data/report';
import type { Exclusion } from '../../data/settings';
import { inOrder, nothingToCheck } from '../files/skips';
import type { FileResult, ScanOptions } from './linter';
import { withNeighbours } from './neighbours';
import { listSourceFiles, onceEach } from './source-files';
import { isSourceFile } from './source-text';
import { Workspace } from './workspace';

interface LintOptions extends ScanOptions {
  exclude?: Exclusion[];
  encoding?: string;
  /** Where work is kept for the next scan. Without it, none is kept or reused. */
  cacheFolder?: string;
}

const leftOut = 'or only what .gitignore or an exclusion leaves out';

/** A bare glob may also start at the working folder or the root. */
function withOtherStarts(exclusion: Exclusion): Exclusion[] {
  if (typeof exclusion !== 'string') return [exclusion];
  const fromHere = exclusion.startsWith('../') ? path.resolve(exclusion) : exclusion;
  return [
    exclusion,
    { base: process.cwd(), pattern: exclusion },
    { base: path.parse(process.cwd()).root, pattern: fromHere },
  ];
}

/** A result for each named file, and for each source file in the named folders. */
export async function lintPaths(
  paths: string[],
  { exclude = [], encoding, cacheFolder, ...options }: LintOptions = {},
): Promise<FileResult[]> {
  const found = new Set<string>();
  const context: string[] = [];
  const skipped: SkippedFile[] = [];
  const bare: SkippedFile[] = [];
  for (const given of paths) {
    const absolute = path.resolve(given);
    const stats = await stat(absolute).catch(() => {
      throw new InputError(`No such file or folder: ${given}`);
    });
    if (stats.isDirectory()) {
      const exclusions = exclude.flatMap(withOtherStarts);
      const files = await listSourceFiles(absolute, exclusions, (each) => skipped.push(each));
      for (const file of files) found.add(file);
      if (files.length === 0)
        bare.push({ path: absolute, reason: `It has no C, C++ or CUDA source, ${leftOut}.` });
    } else if (!stats.isFile()) {
      skipped.push({ path: absolute, reason: 'It is not a regular file.' });
    } else if (isSourceFile(absolute)) {
      found.add(absolute);
      context.push(...withNeighbours(absolute, encoding));
    } else {
      skipped.push({ path: absolute, reason: 'It is not named like a C, C++ or CUDA file.' });
    }
  }
  const covered = paths.length > 1 ? onceEach([...found]) : [...found];
  if (covered.length === 0) {
    const lack = `Nothing to check: no C, C++ or CUDA source in ${paths.join(', ')}, ${leftOut}.`;
    throw nothingToCheck(lack, skipped);
  }
  const workspace = new Workspace(() => encoding);
  workspace.useCache(cacheFolder, [paths.map((each) => path.resolve(each)), exclude, encoding]);
  await workspace.load([...covered, ...context], options.signal);
  await workspace.analyse(() => true, options);
  workspace.saveCache();
  for (const file of covered.filter((each) => !workspace.has(each)))
    skipped.push({ path: file, reason: 'It was deleted before it could be read.' });
  // A finding in a named file may rest on its neighbours.
  const neighbours = workspace.results(new Set(context.filter((file) => !found.has(file))));
  return [
    ...workspace.results(covered.filter((file) => workspace.has(file))),
    ...neighbours
      .filter(({ isOwnFailure }) => isOwnFailure)
      .map((each) => ({ ...each, findings: [] })),
    ...inOrder([...bare, ...skipped]).map(({ path: file, reason }) => ({
      path: file,
      findings: [],
      skipped: reason,
    })),
  ];
}
