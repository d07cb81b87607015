import { cached } from '../cached';
import { type Entry, type Symbols, symbolsOf, type Table } from '../lookup/symbols';
import type { Unit } from '../syntax/syntax';
import type { SourceText } from '../syntax/text';
import type { Outline } from './outline';

interface ChosenFile {
  source: SourceText;
  fingerprint: string;
  /** False if the file changed between the reading for the catalog and this one. */
  isAsCatalogued: boolean;
  rank: number;
  parsed?: { unit: Unit; symbols: Symbols };
}

/** The PATH of a wrapper that is named `NAME in PATH`, as those are that only some files can call. */
export function fileOfWrapper(name: string): string | undefined {
  const at = name.indexOf(' in ');
  return at < 0 ? undefined : name.slice(at + ' in '.length);
}

/** The files that are worth a parse. Their outlines say what each defines, and it is parsed when that is asked for. */
export class ChosenFiles {
  readonly outlines = new Map<string, Outline>();
  /** The names of the functions that lead to the runtime or the loader. */
  wrapperNames: ReadonlySet<string> = new Set();
  private readonly files = new Map<string, ChosenFile>();
  private readonly definers = new Map<string, string[]>();
  private readonly wrappersByFile = new Map<string | undefined, string[]>();
  private lastRank = 0;

  constructor(private readonly lower: (source: SourceText) => Unit | undefined) {}

  add(source: SourceText, fingerprint: string, isAsCatalogued: boolean): void {
    this.files.set(source.path, { source, fingerprint, isAsCatalogued, rank: ++this.lastRank });
  }

  setOutline(file: string, outline: Outline): void {
    this.outlines.set(file, outline);
    for (const key of outline.counts.keys()) cached(this.definers, key, () => []).push(file);
  }

  setWrappers(names: ReadonlySet<string>): void {
    this.wrapperNames = names;
    this.wrappersByFile.clear();
    for (const name of names) cached(this.wrappersByFile, fileOfWrapper(name), () => []).push(name);
  }

  wrappersIn(file: string): string[] {
    return this.wrappersByFile.get(file)?.toSorted() ?? [];
  }

  remove(file: string): void {
    for (const key of this.outlines.get(file)?.counts.keys() ?? []) {
      const others = this.definersOf(key).filter((each) => each !== file);
      if (others.length > 0) this.definers.set(key, others);
      else this.definers.delete(key);
    }
    this.outlines.delete(file);
    this.files.delete(file);
  }

  textOf(file: string): string {
    return this.files.get(file)?.source.text ?? '';
  }

  /** Empty for a file that is not chosen. */
  fingerprintOf(file: string): string {
    return this.files.get(file)?.fingerprint ?? '';
  }

  isAsCatalogued(file: string): boolean {
    return this.files.get(file)?.isAsCatalogued ?? false;
  }

  /** The chosen ones among some files, in the order in which their definitions are given. */
  inOrder(files: Iterable<string>): string[] {
    return [...files]
      .flatMap((file) => this.files.get(file) ?? [])
      .sort((left, right) => left.rank - right.rank)
      .map(({ source }) => source.path);
  }

  definersOf(key: string): string[] {
    return this.definers.get(key) ?? [];
  }

  countOf(key: string): number {
    return this.definersOf(key).reduce(
      (sum, file) => sum + (this.outlines.get(file)?.counts.get(key) ?? 0),
      0,
    );
  }

  unitOf(file: string): Unit | undefined {
    return this.parse(file)?.unit;
  }

  entriesOf<Name extends Table>(file: string, key: `${Name} ${string}`): Entry<Name>[] {
    return this.parse(file)?.symbols.get(key) ?? [];
  }

  /** Gives nothing for a file that is not chosen, or that nests past the limit. */
  parse(file: string): ChosenFile['parsed'] {
    const chosen = this.files.get(file);
    if (!chosen || chosen.parsed) return chosen?.parsed;
    const unit = this.lower(chosen.source);
    if (!unit) return undefined;
    return (chosen.parsed = { unit, symbols: symbolsOf(unit) });
  }
}
