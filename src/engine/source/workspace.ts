import { readFileSync, statSync } from 'node:fs';
import { setImmediate } from 'node:timers/promises';
import pLimit from 'p-limit';
import { distFile } from '../../data/dist-file';
import { messageOf } from '../../data/input-error';
import type { SourceFact } from '../../data/source-facts';
import { judge } from '../../rules/judge';
import { ownFailure, Project, type Skip } from '../../source/project';
import { loadParser } from '../../source/read/parser';
import { ignoreCommentsOf } from './ignore-comments';
import type { FileResult, ScanOptions } from './linter';
import { openScanCache, type ScanCache } from './scan-cache';
import { decodeSource } from './source-text';

const megabyteLimit = 2;
const sizeLimit = megabyteLimit * 2 ** 20;
const tooLarge = `It is larger than ${megabyteLimit} MB.`;
const notText =
  'It has zero bytes at its start. If it is UTF-16, save it with a byte order mark, or name the encoding: --encoding utf-16le.';

/** Milliseconds of work after which waiting messages are let in. */
const timeSlice = 15;

/** A project on the disk, with the editor's unsaved texts laid over it. */
export class Workspace {
  private readonly project: Project;
  /** The size and time of change of each file, as last read. */
  private readonly stamps = new Map<string, string>();
  private readonly unreadable = new Map<string, Skip>();
  private readonly oneAtATime = pLimit(1);
  private lastPause = 0;
  private cache?: ScanCache;

  constructor(
    private readonly encodingOf: (file: string) => string | undefined,
    private readonly unsaved: ReadonlyMap<string, string> = new Map(),
  ) {
    this.project = new Project({
      read: (file) => this.read(file),
      loadParser: () => loadParser(distFile()),
      pause: () => this.pause(),
    });
  }

  /** Takes up the work of an earlier scan of the same project. Call it before the first load. */
  useCache(folder: string | undefined, project: unknown): void {
    this.cache = folder ? openScanCache(folder, project) : undefined;
    const memory = this.cache?.read();
    if (memory) this.project.recall(memory);
  }

  saveCache(): void {
    const memory = this.cache && this.project.learnt();
    if (memory) this.cache?.write(memory);
  }

  files(): string[] {
    return [...this.stamps.keys()];
  }

  has(file: string): boolean {
    return this.stamps.has(file);
  }

  /** Reads those of the files that are new or have changed, and drops those that are gone. `afresh` reads them all. */
  load(files: string[], signal?: AbortSignal, afresh = false): Promise<void> {
    return this.oneAtATime(async () => {
      for (const file of files) {
        signal?.throwIfAborted();
        this.loadOne(file, afresh);
        await this.pause();
      }
    });
  }

  remove(files: string[]): Promise<void> {
    return this.oneAtATime(() => {
      for (const file of files) this.forget(file);
    });
  }

  /** The files whose analysis can give findings in `file`. */
  async contributorsTo(file: string): Promise<Set<string>> {
    return this.oneAtATime(async () => {
      await this.project.settle();
      return this.project.contributorsTo(file);
    });
  }

  /** Brings the wanted files' analyses up to date, in slices between which edits may come. */
  async analyse(
    isWanted: (file: string) => boolean,
    { signal, onProgress }: ScanOptions = {},
  ): Promise<void> {
    for (let left = 1; left > 0;) {
      await this.pause();
      signal?.throwIfAborted();
      left = await this.oneAtATime(async () => {
        await this.project.settle();
        const stale = this.project.stale().filter(isWanted);
        const deadline = performance.now() + 4 * timeSlice;
        while (stale.length > 0 && performance.now() < deadline)
          await this.project.analyse(stale.pop() ?? '');
        return stale.length;
      });
      onProgress?.(this.stamps.size - left, this.stamps.size);
    }
  }

  results(files: Iterable<string>): FileResult[] {
    const facts = this.project.facts();
    return Array.from(files, (file) => this.resultOf(file, facts.get(file) ?? []));
  }

  /** The findings in an analysed file that more files would not take away. */
  lastingResult(file: string): FileResult {
    const { findings, ignoreComments } = this.resultOf(file, this.project.lastingFactsIn(file));
    return { path: file, findings, ignoreComments };
  }

  private resultOf(path: string, facts: SourceFact[]): FileResult {
    const skip = this.unreadable.get(path) ?? this.project.skipped.get(path);
    const findings = judge((rule) => facts.flatMap((fact) => rule.source?.(fact) ?? [])).sort(
      ({ location: left }, { location: right }) =>
        (left.line ?? 0) - (right.line ?? 0) || (left.column ?? 0) - (right.column ?? 0),
    );
    const ignoreComments = findings.length > 0 ? ignoreCommentsOf(this.project.textOf(path)) : [];
    const skippedLines = this.project.skippedLinesOf(path);
    return {
      path,
      findings,
      ...(skippedLines.length > 0 && { skippedLines }),
      ...(ignoreComments.length > 0 && { ignoreComments }),
      ...skip,
    };
  }

  private loadOne(file: string, afresh: boolean): void {
    try {
      const unsaved = this.unsaved.get(file);
      const stats = unsaved === undefined ? statSync(file, { throwIfNoEntry: false }) : undefined;
      if (unsaved === undefined && !stats?.isFile()) {
        this.forget(file);
        return;
      }
      const stamp = stats ? `${stats.size} ${stats.mtimeMs}` : 'unsaved';
      if (!afresh && this.stamps.get(file) === stamp) return;
      this.unreadable.delete(file);
      this.stamps.set(file, stamp);
      const text = (unsaved?.length ?? stats?.size ?? 0) > sizeLimit ? undefined : this.read(file);
      if (text === undefined) this.unreadable.set(file, { skipped: tooLarge });
      else if (text.slice(0, 4).includes('\0')) this.unreadable.set(file, { skipped: notText });
      else this.project.set(file, text);
    } catch (error) {
      const isFromDisk = error instanceof Error && 'syscall' in error;
      const skip = isFromDisk
        ? { skipped: `It cannot be read: ${messageOf(error)}` }
        : ownFailure(error);
      this.unreadable.set(file, skip);
    }
    if (this.unreadable.has(file)) this.project.set(file, undefined);
  }

  private forget(file: string): void {
    this.unreadable.delete(file);
    if (this.stamps.delete(file)) this.project.set(file, undefined);
  }

  private read(file: string): string {
    return this.unsaved.get(file) ?? decodeSource(readFileSync(file), this.encodingOf(file));
  }

  private async pause(): Promise<void> {
    if (performance.now() - this.lastPause < timeSlice) return;
    await setImmediate();
    this.lastPause = performance.now();
  }
}
