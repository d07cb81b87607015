import { existsSync, readdirSync, readFileSync, statSync } from 'node:fs';
import path from 'node:path';
import { decodeSource, isSourceFile } from './source-text';

const fileLimit = 200;
const includeFolders = ['.', 'include', 'inc', 'src'];

/**
 * A file that is checked on its own, with the headers that it includes from nearby and the files
 * named like any of them.
 */
export function withNeighbours(file: string, encoding?: string, unsavedText?: string): string[] {
  return gather(file, encoding, unsavedText, namesakesOf).files;
}

export interface Gathering {
  files: string[];
  /** The included names that were found by a search, and so may mean other files of the project. */
  guessed: Set<string>;
}

/** A file, with only the headers that it includes from nearby. */
export function withHeaders(file: string, encoding?: string, unsavedText?: string): Gathering {
  return gather(file, encoding, unsavedText, () => []);
}

/** Whether one of a project's other files may be what a guessed name means. */
export function hasRival({ files, guessed }: Gathering, project: string[]): boolean {
  const endings = [...guessed].map((name) => path.join(path.sep, name));
  return project.some(
    (each) => endings.some((ending) => each.endsWith(ending)) && !files.includes(each),
  );
}

function gather(
  file: string,
  encoding: string | undefined,
  unsavedText: string | undefined,
  othersOf: (file: string) => string[],
): Gathering {
  const [found, guessed] = [new Set([file]), new Set<string>()];
  for (const each of found) {
    if (found.size > fileLimit) break;
    try {
      const text = (each === file ? unsavedText : undefined) ?? readSmall(each, encoding);
      for (const [, name = ''] of text.matchAll(/#[ \t]*include[ \t]*["<]([^">\r\n]+\.\w+)/g)) {
        const header = findHeader(path.dirname(each), name);
        if (!header) continue;
        found.add(header);
        if (header !== path.resolve(path.dirname(each), name)) guessed.add(name);
      }
      for (const other of othersOf(each)) found.add(other);
    } catch {
      // A file that cannot be read has no neighbours. The workspace reports why.
    }
  }
  return { files: [...found], guessed };
}

function readSmall(file: string, encoding?: string): string {
  return statSync(file).size > 2 ** 22 ? '' : decodeSource(readFileSync(file), encoding);
}

function findHeader(folder: string, name: string): string | undefined {
  const bases = ['.', '..', '../..', '../../..'].flatMap((up) =>
    includeFolders.map((each) => path.join(folder, up, each)),
  );
  return bases
    .map((base) => path.resolve(base, name))
    .find((file) => isSourceFile(file) && existsSync(file));
}

function namesakesOf(file: string): string[] {
  const { dir, name } = path.parse(file);
  return [dir, path.join(dir, '../src')]
    .filter((folder) => existsSync(folder))
    .flatMap((folder) => readdirSync(folder).map((each) => path.join(folder, each)))
    .filter((each) => path.parse(each).name === name && isSourceFile(each));
}
