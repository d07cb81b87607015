// The way into the source analysis. docs/source-analysis.md describes its stages.
import path from 'node:path';
import { messageOf } from '../data/input-error';
import type { SkippedLine } from '../data/report';
import type { SourceFact } from '../data/source-facts';
import { apiHeaders, runtimeMarks } from './apis/onnxruntime-spelling';
import { Catalog, isHeader } from './choose/catalog';
import { companionFiles, mentionsWithIncludes, seedFiles } from './choose/relevant-files';
import { directWrappers, followWrappers, type Wrapper } from './choose/wrappers';
import { distinctFacts, type TracedFact } from './facts/distinct-facts';
import { skippedLinesOf } from './facts/gaps';
import { unitFacts } from './facts/unit-facts';
import { Program } from './lookup/program';
import { Symbols } from './lookup/symbols';
import { lowerUnit, nestingLimit } from './read/lower-unit';
import type { Parse } from './read/parser';

export interface ProjectHost {
  /** The text of a file that has been given to the project. Most are never asked for again. */
  read: (file: string) => string;
  loadParser: () => Promise<Parse>;
  /** Called between files, to let other work in. */
  pause: () => Promise<void>;
}

/** Why a file could not be analysed. */
export interface Skip {
  skipped: string;
  isOwnFailure?: true;
}

export function ownFailure(error: unknown): Skip {
  return { skipped: `The analysis failed on it: ${messageOf(error)}`, isOwnFailure: true };
}

/** What a file showed, with the questions to `Program` whose answers that depends on. */
interface Analysis {
  facts: TracedFact[];
  skippedLines: SkippedLine[];
  asked: Set<string>;
  searched: Set<string>;
}

/** A set of files that keeps changing. It parses and analyses only what it must. */
export class Project {
  readonly skipped = new Map<string, Skip>();
  private readonly catalog = new Catalog();
  private readonly symbols = new Symbols();
  private readonly wrappers = new Map<string, Wrapper[]>();
  private readonly analyses = new Map<string, Analysis>();
  private readonly changed = new Set<string>();
  /** Files that were parsed only for another's sake, and so bring in no more. */
  private readonly companions = new Set<string>();
  /** The names of the functions that lead to the runtime or the loader. */
  private wrapperNames = new Set<string>();
  private parse?: Parse;

  constructor(private readonly host: ProjectHost) {}

  /** Takes a file's text, or removes the file. */
  set(file: string, text: string | undefined): void {
    // Of the runtime's own headers, all that counts is that they are the runtime's.
    const isVendored = text !== undefined && apiHeaders.name.test(path.basename(file));
    this.skipped.delete(file);
    this.changed.add(file);
    if (
      this.catalog.set(file, isVendored ? apiHeaders.standIn : text) &&
      !this.symbols.units.has(file)
    ) {
      this.analyses.clear();
    }
  }

  /** Parses what the changes call for. Only one call may be under way at a time. */
  async settle(): Promise<void> {
    if (this.changed.size === 0) return;
    const changed = [...this.changed];
    this.changed.clear();
    const changedAnswers = new Set(changed.map((file) => `file ${file}`));
    for (const file of changed) {
      for (const key of this.symbols.set(file, undefined)) changedAnswers.add(key);
      this.wrappers.delete(file);
    }
    const namesBefore = this.wrapperNames;
    let wanted = seedFiles(this.catalog);
    for (const file of changed)
      if (this.companions.has(file) && this.catalog.has(file)) wanted.add(file);
    do {
      await this.parseAll(wanted, changedAnswers);
      ({ names: this.wrapperNames, wanted } = followWrappers(
        this.catalog,
        this.symbols.units,
        [...this.wrappers.values()].flat(),
      ));
    } while ([...wanted].some((file) => !this.skipped.has(file)));

    for (const name of [...namesBefore, ...this.wrapperNames]) {
      if (namesBefore.has(name) !== this.wrapperNames.has(name))
        changedAnswers.add(`wrapper ${name.replace(/ .*/, '')}`);
    }
    this.forget(changedAnswers, changed);
  }

  /** The text that a file's facts refer to. */
  textOf(file: string): string {
    return this.symbols.units.get(file)?.source.text ?? '';
  }

  /** The parsed files whose analysis is not up to date. */
  stale(): string[] {
    return [...this.symbols.units.keys()].filter((file) => !this.analyses.has(file));
  }

  /** The file, and those whose code may lead into it. */
  contributorsTo(file: string): Set<string> {
    const files = new Set([file]);
    for (const each of files) {
      const { functions = [], classes = [] } = this.symbols.units.get(each) ?? {};
      for (const { name, scope } of [...functions, ...classes]) {
        const plain = name.replace('~', '');
        const isShared = isHeader(each) && this.wrapperNames.has(`${plain} in ${each}`);
        if (!isShared && !this.wrapperNames.has(plain)) continue;
        for (const caller of this.catalog.filesMentioning(scope.at(-1) ?? name)) files.add(caller);
      }
    }
    return files;
  }

  analyse(file: string): void {
    const unit = this.symbols.units.get(file);
    if (!unit || !this.parse || this.analyses.has(file)) return;
    const program = new Program(this.catalog, this.symbols, this.wrapperNames, this.parse);
    const { asked, searched } = program;
    const analysis: Analysis = { facts: [], skippedLines: [], asked, searched };
    this.analyses.set(file, analysis);
    this.attempt(file, () => {
      analysis.facts = unitFacts(program, unit);
      analysis.skippedLines = skippedLinesOf(program, unit);
    });
  }

  /** Where a file's analysis passed over code that bears on a lifetime. */
  skippedLinesOf(file: string): SkippedLine[] {
    return this.analyses.get(file)?.skippedLines ?? [];
  }

  /** The facts of all the analyses so far, by the file in which they lie. */
  facts(): Map<string, SourceFact[]> {
    const byFile = new Map<string, SourceFact[]>();
    const files = [...this.analyses.keys()]
      .filter((file) => this.analyses.get(file)?.facts.length)
      .sort();
    for (const fact of distinctFacts(
      files.flatMap((file) => this.analyses.get(file)?.facts ?? []),
    )) {
      byFile.set(fact.location.path, [...(byFile.get(fact.location.path) ?? []), fact]);
    }
    return byFile;
  }

  private async parseAll(wanted: Set<string>, changedAnswers: Set<string>): Promise<void> {
    for (const file of wanted) {
      if (this.symbols.units.has(file) || this.skipped.has(file)) continue;
      const parse = (this.parse ??= await this.host.loadParser());
      const unit = this.attempt(file, () =>
        lowerUnit({ path: file, text: this.host.read(file) }, parse),
      );
      if (!unit) {
        if (!this.skipped.has(file))
          this.skipped.set(file, { skipped: `Its brackets nest more than ${nestingLimit} deep.` });
        continue;
      }
      for (const key of this.symbols.set(file, unit)) changedAnswers.add(key);
      this.wrappers.set(
        file,
        directWrappers(unit, mentionsWithIncludes(this.catalog, file, runtimeMarks)),
      );
      for (const companion of this.companions.has(file) ? [] : companionFiles(this.catalog, unit)) {
        if (!wanted.has(companion)) this.companions.add(companion);
        wanted.add(companion);
      }
      await this.host.pause();
    }
  }

  /** Drops the analyses that asked a question whose answer has changed. */
  private forget(changedAnswers: Set<string>, changed: string[]): void {
    for (const [file, { asked, searched }] of this.analyses) {
      const [fewer, more] =
        asked.size < changedAnswers.size ? [asked, changedAnswers] : [changedAnswers, asked];
      const isStale =
        [...fewer].some((key) => more.has(key)) ||
        [...searched].some((word) => changed.some((each) => this.catalog.mentions(each, word)));
      if (isStale) this.analyses.delete(file);
    }
  }

  /** One file that the analysis cannot digest must not cost the findings of the others. */
  private attempt<Result>(file: string, action: () => Result): Result | undefined {
    try {
      return action();
    } catch (error) {
      this.skipped.set(file, ownFailure(error));
      return undefined;
    }
  }
}
