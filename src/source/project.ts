// The way into the source analysis. docs/source-internals.md describes its stages.
import path from 'node:path';
import { messageOf } from '../data/input-error';
import type { SkippedLine } from '../data/report';
import type { SourceFact } from '../data/source-facts';
import { apiHeaders } from './apis/onnxruntime-spelling';
import { cached } from './cached';
import { FileCatalog, isHeader } from './choose/catalog';
import { digestOf } from './choose/digest';
import { seedFiles } from './choose/relevant-files';
import { followWrappers } from './choose/wrappers';
import { distinctFacts, placeKey } from './facts/distinct-facts';
import { skippedLinesOf } from './facts/gaps';
import { isSelfContained } from './facts/self-contained';
import { unitFacts } from './facts/unit-facts';
import { Program } from './lookup/program';
import { lowerUnit, nestingLimit } from './read/lower-unit';
import type { Parse } from './read/parser';
import { Answers, fingerprintOf } from './reuse/answers';
import { ChosenFiles } from './reuse/chosen-files';
import { Inquiry } from './reuse/inquiry';
import { type Analysis, emptyMemory, type Memory, memoryAbout } from './reuse/memory';
import { type Outline, outlineOf } from './reuse/outline';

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

const tooDeep = `Its brackets nest more than ${nestingLimit} deep.`;

export function ownFailure(error: unknown): Skip {
  return { skipped: `The analysis failed on it: ${messageOf(error)}`, isOwnFailure: true };
}

/** A set of files that keeps changing. It parses and analyses only what it must. */
export class Project {
  readonly skipped = new Map<string, Skip>();
  private readonly catalog = new FileCatalog();
  /** Of the text from which each file's digest was made. */
  private readonly fingerprints = new Map<string, string>();
  private readonly chosen = new ChosenFiles((source) => lowerUnit(source, this.parse));
  /** Those that are up to date. */
  private readonly analyses = new Map<string, Analysis>();
  private readonly changed = new Set<string>();
  /** Files that were chosen only for another's sake, and so bring in no more. */
  private readonly companions = new Set<string>();
  private answers = new Answers(this.catalog, this.chosen);
  private memory = emptyMemory();
  private hasLearnt = false;
  private parse: Parse = () => {
    throw new Error('The parser is not loaded.');
  };

  constructor(private readonly host: ProjectHost) {}

  /** Takes what an earlier project had learnt. Call it before the first file is given. */
  recall(memory: Memory): void {
    this.memory = memory;
  }

  /** What a later project could use, or nothing if no work was done since the last call. */
  learnt(): Memory | undefined {
    if (!this.hasLearnt) return undefined;
    this.hasLearnt = false;
    const files = [...this.chosen.outlines.keys()];
    return (this.memory = memoryAbout(this.memory, this.fingerprints.values(), files));
  }

  /** Takes a file's text, or removes the file. */
  set(file: string, given: string | undefined): void {
    this.skipped.delete(file);
    this.changed.add(file);
    const { digests } = this.memory;
    // Each key that is typed would leave a digest behind.
    digests.delete(this.fingerprints.get(file) ?? '');
    if (given === undefined) {
      this.fingerprints.delete(file);
      this.catalog.set(file, undefined);
      return;
    }
    // Of the runtime's own headers, all that counts is that they are the runtime's.
    const text = apiHeaders.name.test(path.basename(file)) ? apiHeaders.standIn : given;
    const fingerprint = fingerprintOf(text);
    this.fingerprints.set(file, fingerprint);
    this.hasLearnt ||= !digests.has(fingerprint);
    this.catalog.set(
      file,
      cached(digests, fingerprint, () => digestOf(text)),
    );
  }

  /** Chooses the files that the changes call for. Only one call may be under way at a time. */
  async settle(): Promise<void> {
    if (this.changed.size === 0) return;
    const { catalog, chosen } = this;
    const changed = [...this.changed];
    this.changed.clear();
    this.analyses.clear();
    this.answers = new Answers(catalog, chosen);
    let wanted = seedFiles(catalog);
    for (const file of changed) {
      chosen.remove(file);
      if (this.companions.has(file) && catalog.has(file)) wanted.add(file);
    }
    do {
      await this.chooseAll(wanted);
      const direct = [...chosen.outlines.values()].flatMap(({ wrappers }) => wrappers);
      const followed = followWrappers(catalog, chosen.outlines, direct);
      chosen.setWrappers(followed.names);
      wanted = followed.wanted;
    } while ([...wanted].some((file) => !this.skipped.has(file)));

    for (const file of chosen.outlines.keys()) {
      const confirmed = this.answers.confirm(this.memory.analyses.get(file));
      if (!confirmed) continue;
      this.memory.analyses.set(file, confirmed);
      this.analyses.set(file, confirmed.result);
      this.skipped.delete(file);
    }
  }

  /** The text that a file's facts refer to. */
  textOf(file: string): string {
    return this.chosen.textOf(file);
  }

  /** The chosen files whose analysis is not up to date. */
  stale(): string[] {
    return [...this.chosen.outlines.keys()].filter((file) => !this.analyses.has(file));
  }

  /** The file, and those whose code may lead into it. */
  contributorsTo(file: string): Set<string> {
    const { chosen } = this;
    const files = new Set([file]);
    for (const each of files) {
      for (const { name, owner } of chosen.outlines.get(each)?.callables ?? []) {
        const plain = name.replace('~', '');
        const isShared = isHeader(each) && chosen.wrapperNames.has(`${plain} in ${each}`);
        if (!isShared && !chosen.wrapperNames.has(plain)) continue;
        for (const caller of this.catalog.filesMentioning(owner ?? name)) files.add(caller);
      }
    }
    return files;
  }

  async analyse(file: string): Promise<void> {
    if (!this.chosen.outlines.has(file) || this.analyses.has(file)) return;
    this.parse = await this.host.loadParser();
    const analysis: Analysis = { facts: [], skippedLines: [] };
    this.analyses.set(file, analysis);
    this.skipped.delete(file);
    this.attempt(file, () => {
      const { inquiry, program, unit } = this.inquireInto(file);
      if (!unit) return;
      analysis.facts = unitFacts(program, unit);
      analysis.skippedLines = skippedLinesOf(program, unit);
      this.memory.analyses.set(file, inquiry.conclude(analysis, this.answers));
      this.hasLearnt = true;
    });
  }

  /** Those facts in an analysed file that more files would not take away. */
  lastingFactsIn(file: string): SourceFact[] {
    const { program, unit } = this.inquireInto(file);
    // Another file's run may report the same bug at a deeper place, to which it would then move.
    const movable = [...this.analyses.values()]
      .flatMap(({ facts }) => facts.filter(({ deeper }) => deeper.length > 0))
      .map(({ fact }) => placeKey(fact.location));
    return (this.facts().get(file) ?? [])
      .filter(({ location }) => !movable.includes(placeKey(location)))
      .filter((fact) => unit && this.attempt(file, () => isSelfContained(program, unit, fact)));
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

  private inquireInto(file: string) {
    const inquiry = new Inquiry(this.catalog, this.chosen);
    const { catalog, definitions, wrapperNames } = inquiry;
    const program = new Program(catalog, definitions, wrapperNames, this.parse);
    return { inquiry, program, unit: definitions.units.get(file) };
  }

  private async chooseAll(wanted: Set<string>): Promise<void> {
    for (const file of wanted) {
      if (this.chosen.outlines.has(file) || this.skipped.has(file)) continue;
      const outline = await this.outlineFor(file);
      if (!outline) {
        this.chosen.remove(file);
        continue;
      }
      this.chosen.setOutline(file, outline);
      for (const companion of this.companions.has(file) ? [] : outline.companions) {
        if (!wanted.has(companion)) this.companions.add(companion);
        wanted.add(companion);
      }
      await this.host.pause();
    }
  }

  /** Reads a file, and parses it unless an earlier outline holds. */
  private async outlineFor(file: string): Promise<Outline | undefined> {
    const text = this.attempt(file, () => this.host.read(file));
    if (text === undefined) return undefined;
    const fingerprint = fingerprintOf(text);
    this.chosen.add({ path: file, text }, fingerprint, fingerprint === this.fingerprints.get(file));
    let outline = this.answers.confirm(this.memory.outlines.get(file));
    if (!outline) {
      this.parse = await this.host.loadParser();
      outline = this.attempt(file, () => {
        const inquiry = new Inquiry(this.catalog, this.chosen);
        const parsed = this.chosen.parse(inquiry.note('text', file));
        if (!parsed) this.skipped.set(file, { skipped: tooDeep });
        const made = parsed && outlineOf(inquiry.catalog, parsed.unit, parsed.symbols);
        return made && inquiry.conclude(made, this.answers);
      });
      this.hasLearnt ||= !!outline;
    }
    if (outline) this.memory.outlines.set(file, outline);
    return outline?.result;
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
