import path from 'node:path';
import { cached } from '../cached';
import { type Digest, hashOf, holdsHash } from './digest';

/** What the analysis may ask of a catalog. `reuse/inquiry.ts` notes each of these questions. */
export type Catalog = Omit<FileCatalog, 'set' | 'has'>;

/** Every file of a project, parsed or not: which words it holds and which files it includes. */
export class FileCatalog {
  private readonly digests = new Map<string, Digest>();
  private readonly byStem = new Map<string, Set<string>>();
  private readonly searches = new Map<number, Set<string>>();
  private readonly included = new Map<string, string[]>();
  private readonly closures = new Map<string, Set<string>>();
  private includers?: Map<string, string[]>;

  /** Takes a file's digest, or removes the file. */
  set(file: string, digest: Digest | undefined): void {
    const before = this.digests.get(file);
    const namesakes = cached(this.byStem, stemOf(file), () => new Set<string>());
    if (digest) this.digests.set(file, digest);
    else this.digests.delete(file);
    toggle(namesakes, file, !!digest);
    for (const [hash, files] of this.searches)
      toggle(files, file, !!digest && holdsHash(digest, hash));
    if (before?.includes.join() === digest?.includes.join()) return;
    this.included.clear();
    this.closures.clear();
    this.includers = undefined;
  }

  has(file: string): boolean {
    return this.digests.has(file);
  }

  mentions(file: string, word: string): boolean {
    const digest = this.digests.get(file);
    return !!digest && holdsHash(digest, hashOf(word));
  }

  filesMentioning(word: string): ReadonlySet<string> {
    const hash = hashOf(word);
    return cached(this.searches, hash, () => {
      const files = new Set<string>();
      this.digests.forEach((digest, file) => holdsHash(digest, hash) && files.add(file));
      return files;
    });
  }

  /** Whether a file, or one that it includes, mentions any of the words. */
  closureMentions(file: string, words: Iterable<string>): boolean {
    const closure = [...this.closure(file)];
    return [...words].some((word) => {
      const files = this.filesMentioning(word);
      return closure.some((each) => files.has(each));
    });
  }

  /** The file, then all that it includes, nearest first. */
  closure(file: string): ReadonlySet<string> {
    return cached(this.closures, file, () => {
      const closure = new Set([file]);
      for (const each of closure) for (const next of this.includesOf(each)) closure.add(next);
      return closure;
    });
  }

  /**
   * Whether what `definer` defines can be a part of the same program as `user`. A source file may
   * be linked with any other, but a header counts only where some file includes it.
   */
  mayServe(definer: string, user: string): boolean {
    if (!isHeader(definer) || this.closure(user).has(definer)) return true;
    // A header may count on its includer for another.
    return isHeader(user) && this.includersOf(user).some((each) => this.closure(each).has(definer));
  }

  /** The files that include a header, directly or not. */
  includersOf(header: string): string[] {
    this.includers ??= this.directIncluders();
    const found = new Set(this.includers.get(header));
    for (const each of found) for (const next of this.includers.get(each) ?? []) found.add(next);
    return [...found];
  }

  private directIncluders(): Map<string, string[]> {
    const includers = new Map<string, string[]>();
    for (const file of this.digests.keys())
      for (const header of this.includesOf(file)) cached(includers, header, () => []).push(file);
    return includers;
  }

  /** The names in a file's include lines that stand for no file of the project. */
  missingIncludes(file: string): string[] {
    return this.digests.get(file)?.includes.filter((name) => !this.resolve(file, name)) ?? [];
  }

  /** The files named like a header that include it: where its definitions usually are. */
  implementationsOf(header: string): string[] {
    const namesakes = [...(this.byStem.get(stemOf(header)) ?? [])];
    return namesakes.filter((file) => this.includesOf(file).includes(header));
  }

  private includesOf(file: string): string[] {
    return cached(this.included, file, () => {
      const names = this.digests.get(file)?.includes ?? [];
      return names.flatMap((name) => this.resolve(file, name) ?? []);
    });
  }

  /** With no build to give search paths, the nearest file whose path ends that way is taken. */
  private resolve(from: string, written: string): string | undefined {
    const name = written.replaceAll('\\', '/');
    const beside = path.resolve(path.dirname(from), name);
    if (this.digests.has(beside)) return beside;
    const ending = path.sep + path.normalize(name.replace(/^(\.\.?\/)+/, ''));
    const candidates = [...(this.byStem.get(stemOf(name)) ?? [])].filter((file) =>
      file.endsWith(ending),
    );
    return nearest(from, candidates, (file) => file)[0];
  }
}

/** Those of the items whose files share the most folders with `from`. */
export function nearest<Item>(from: string, items: Item[], fileOf: (item: Item) => string): Item[] {
  if (items.length < 2) return items;
  const shared = items.map((item) => {
    const file = fileOf(item);
    let length = 0;
    while (length < from.length && from[length] === file[length]) length++;
    return from.lastIndexOf(path.sep, length - 1);
  });
  const most = shared.reduce((left, right) => Math.max(left, right));
  return items.filter((_, index) => shared[index] === most);
}

export const isHeader = (file: string) =>
  !/\.(c[^.]*|hip|mm|ixx)$/i.test(file) || /\.cuh$/i.test(file);

function stemOf(file: string): string {
  return path.basename(file, path.extname(file));
}

function toggle<Item>(set: Set<Item>, item: Item, present: boolean): void {
  if (present) set.add(item);
  else set.delete(item);
}
