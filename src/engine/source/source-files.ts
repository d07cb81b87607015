// Which files are source, and how their bytes become text.
import { readFile } from 'node:fs/promises';
import path from 'node:path';
import picomatch from 'picomatch';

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

/** The absolute, sorted paths of the C, C++ and CUDA files that are neither ignored nor excluded. */
export async function listSourceFiles(folder: string, exclude?: string[]): Promise<string[]> {
  const { globby } = await import('globby');
  const found = await globby(`**/*.{${extensions.join(',').replaceAll('+', '\\+')}}`, {
    cwd: folder,
    gitignore: true,
    ignore: neverSource,
    caseSensitiveMatch: false,
    followSymbolicLinks: false,
    suppressErrors: true,
  });
  const isExcluded = excluder(exclude);
  return found
    .filter((file) => !isExcluded(file))
    .map((file) => path.resolve(folder, file))
    .sort();
}

/**
 * Tells, without walking the folder, that a listing would leave a file out: it is gone, hidden,
 * excluded, or ignored by a .gitignore between it and the folder.
 */
export async function isPlainlyUnlisted(
  folder: string,
  file: string,
  exclude?: string[],
): Promise<boolean> {
  const relative = path.relative(folder, file);
  const steps = relative.split(path.sep);
  if (steps.some((step) => step.startsWith('.')) || excluder(exclude)(relative)) return true;
  const { convertPathToPattern, globby } = await import('globby');
  const ignoreFiles = steps.map((_, depth) =>
    convertPathToPattern(path.join(...steps.slice(0, depth), '.gitignore')),
  );
  const found = await globby(convertPathToPattern(relative), {
    cwd: folder,
    ignoreFiles,
    suppressErrors: true,
  });
  return found.length === 0;
}

/** A file's text as an editor shows it: no byte order mark, whatever the encoding. */
export async function readSourceText(file: string): Promise<string> {
  return decodeSource(await readFile(file));
}

export function decodeSource(bytes: Buffer): string {
  const wide = wideEncodingOf(bytes);
  if (wide) return new TextDecoder(wide).decode(bytes);
  try {
    return new TextDecoder('utf-8', { fatal: true }).decode(bytes);
  } catch {
    return bytes.toString('latin1').replace(/^\xef\xbb\xbf/, '');
  }
}

function wideEncodingOf(bytes: Buffer): 'utf-16le' | 'utf-16be' | undefined {
  const [first, second, third, fourth] = bytes;
  if (first === 0xff && second === 0xfe) return 'utf-16le';
  if (first === 0xfe && second === 0xff) return 'utf-16be';
  // Source starts with ASCII, so without a mark UTF-16 shows as a zero in every other byte.
  if (first && second === 0 && third && fourth === 0) return 'utf-16le';
  if (first === 0 && second && third === 0 && fourth) return 'utf-16be';
  return undefined;
}
