// `opvet lint`: one pass over files and folders, in the calling thread.
import { stat } from 'node:fs/promises';
import path from 'node:path';
import { InputError } from '../../data/input-error';
import type { SkippedFile } from '../../data/report';
import { inOrder, nothingToCheck } from '../files/skips';
import type { FileResult, LintSettings, ScanOptions } from './linter';
import { withNeighbours } from './neighbours';
import { globMatcher, isSourceFile, listSourceFiles, onceEach } from './source-files';
import { Workspace } from './workspace';

/** A glob may also start at the working folder or the root. One that covers the named folder yields to the naming. */
function excluderFromOutside(folder: string, exclude: string[] = []): (file: string) => boolean {
  const covers = (matches: (relative: string) => boolean, file: string) =>
    matches(path.relative('.', file)) || matches(file.replace(/^\//, ''));
  const matches = globMatcher(exclude.filter((glob) => !covers(globMatcher([glob]), folder)));
  return (file) => covers(matches, file);
}

/** A result for each named file, and for each source file in the named folders. */
export async function lintPaths(
  distFolder: string,
  paths: string[],
  { exclude, rules, ...options }: Omit<LintSettings, 'folders'> & ScanOptions = {},
): Promise<FileResult[]> {
  const found = new Set<string>();
  const context: string[] = [];
  const skipped: SkippedFile[] = [];
  for (const given of paths) {
    const absolute = path.resolve(given);
    const stats = await stat(absolute).catch(() => {
      throw new InputError(`No such file or folder: ${given}`);
    });
    if (stats.isDirectory()) {
      const isExcluded = excluderFromOutside(absolute, exclude);
      const onSkip = (each: SkippedFile) => isExcluded(each.path) || skipped.push(each);
      for (const file of await listSourceFiles(absolute, exclude, onSkip))
        if (!isExcluded(file)) found.add(file);
    } else if (isSourceFile(absolute)) {
      found.add(absolute);
      context.push(...withNeighbours(absolute));
    } else {
      skipped.push({ path: absolute, reason: 'It is not named like a C, C++ or CUDA file.' });
    }
  }
  const covered = await onceEach([...found]);
  if (covered.length === 0) {
    const lack = `Nothing to check: no C, C++ or CUDA source in ${paths.join(', ')}, or only what .gitignore or --exclude leaves out.`;
    throw nothingToCheck(lack, skipped);
  }
  const workspace = new Workspace(distFolder, rules);
  await workspace.load([...covered, ...context], options.signal);
  await workspace.analyse(() => true, options);
  return [
    ...workspace.results(covered),
    ...inOrder(skipped).map(({ path: file, reason }) => ({
      path: file,
      findings: [],
      skipped: reason,
    })),
  ];
}
