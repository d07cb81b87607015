// `opvet lint`: one pass over files and folders, in the calling thread.
import { stat } from 'node:fs/promises';
import path from 'node:path';
import { InputError } from '../../model/input-error';
import { skipLine } from '../../model/report';
import type { SkippedFile } from '../../model/report';
import type { FileResult, LintSettings, ScanOptions } from './linter';
import { withNeighbours } from './neighbours';
import { isSourceFile, listSourceFiles } from './source-files';
import { Workspace } from './workspace';

/** A glob starts at the named folder, or else spells the way there from the working folder or the root. */
function excludesIn(folder: string, exclude: string[] = []): string[] {
  const ways = [path.relative('.', folder), folder].map(
    (way) => `${way.split(path.sep).join('/')}/`,
  );
  const rebased = exclude.flatMap((glob) => {
    const plain = glob.replace(/^\.\//, '');
    return ways.filter((way) => plain.startsWith(way)).map((way) => plain.slice(way.length));
  });
  return [...exclude, ...rebased];
}

/** A result for each named file, and for each source file in the named folders. */
export async function lintPaths(
  distFolder: string,
  paths: string[],
  { exclude, rules, ...options }: Omit<LintSettings, 'folders'> & ScanOptions = {},
): Promise<FileResult[]> {
  const covered = new Set<string>();
  const context: string[] = [];
  const unread = new Map<string, SkippedFile>();
  const skip = (skipped: SkippedFile) => unread.set(skipped.path, skipped);
  for (const given of paths) {
    const absolute = path.resolve(given);
    const stats = await stat(absolute).catch(() => {
      throw new InputError(`No such file or folder: ${given}`);
    });
    if (stats.isDirectory()) {
      for (const file of await listSourceFiles(absolute, excludesIn(absolute, exclude), skip))
        covered.add(file);
    } else if (isSourceFile(absolute)) {
      covered.add(absolute);
      context.push(...withNeighbours(absolute));
    } else {
      skip({ path: absolute, reason: 'It is not named like a C, C++ or CUDA file.' });
    }
  }
  const skips = [...unread.values()].sort((a, b) => a.path.localeCompare(b.path));
  if (covered.size === 0) {
    const lack = `Nothing to check: no C, C++ or CUDA source in ${paths.join(', ')}`;
    throw new InputError([lack, ...skips.map(skipLine)].join('\n'));
  }
  const workspace = new Workspace(distFolder, rules);
  await workspace.load([...covered, ...context], options.signal);
  await workspace.analyse(() => true, options);
  return [
    ...workspace.results(covered),
    ...skips.map(({ path: file, reason }) => ({ path: file, findings: [], skipped: reason })),
  ];
}
