// `opvet lint`: one pass over files and folders, in the calling thread.
import { stat } from 'node:fs/promises';
import path from 'node:path';
import { InputError } from '../../model/input-error';
import type { FileResult, LintSettings, ScanOptions } from './linter';
import { withNeighbours } from './neighbours';
import { isSourceFile, listSourceFiles } from './source-files';
import { Workspace } from './workspace';

/** A result for each named file, and for each source file in the named folders. */
export async function lintPaths(
  distFolder: string,
  paths: string[],
  { exclude, rules, ...options }: Omit<LintSettings, 'folders'> & ScanOptions = {},
): Promise<FileResult[]> {
  const covered = new Set<string>();
  const context: string[] = [];
  const notSource = new Set<string>();
  for (const given of paths) {
    const absolute = path.resolve(given);
    const stats = await stat(absolute).catch(() => {
      throw new InputError(`No such file or folder: ${given}`);
    });
    if (stats.isDirectory()) {
      for (const file of await listSourceFiles(absolute, exclude)) covered.add(file);
    } else if (isSourceFile(absolute)) {
      covered.add(absolute);
      context.push(...withNeighbours(absolute));
    } else {
      notSource.add(absolute);
    }
  }
  if (covered.size === 0) {
    throw new InputError(`Nothing to check: no C, C++ or CUDA source in ${paths.join(', ')}`);
  }
  const workspace = new Workspace(distFolder, rules);
  await workspace.load([...covered, ...context], options.signal);
  await workspace.analyse(() => true, options);
  const skipped = 'It is not named like a C, C++ or CUDA file.';
  return [
    ...workspace.results(covered),
    ...[...notSource].map((file) => ({ path: file, findings: [], skipped })),
  ];
}
