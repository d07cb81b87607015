import type { Finding, IgnoreComment } from '../../data/finding';
import type { SkippedFile, SkippedLine } from '../../data/report';
import type { Exclusion } from '../../data/settings';

export interface LintSettings {
  /** The project: absolute folders whose files may supply headers and definitions. */
  folders: string[];
  exclude?: Exclusion[];
  /** The encoding of the files in each of `folders`, where it is not UTF-8. */
  encodings?: Record<string, string | undefined>;
  /** Where a scan's work is kept for the next linter. Without it, none is kept or reused. */
  cacheFolder?: string;
}

/** All the findings of one file, which replace any given for it before. */
export interface FileResult {
  path: string;
  findings: Finding[];
  /** Those in the text that was checked, where it has findings. Obeying them is left to the policy. */
  ignoreComments?: IgnoreComment[];
  /** Why the file could not be checked. */
  skipped?: string;
  /** Whether that is a bug in Opvet, and not something about the file. */
  isOwnFailure?: boolean;
  /** The parts that could not be checked, in a file that otherwise was. */
  skippedLines?: SkippedLine[];
}

/** The whole file, or each part of it, that was not checked. */
export function skipsOf({ path, skipped, skippedLines = [] }: FileResult): SkippedFile[] {
  return skipped ? [{ path, reason: skipped }] : skippedLines.map((each) => ({ path, ...each }));
}

export interface ScanOptions {
  signal?: AbortSignal;
  onProgress?: (done: number, total: number) => void;
}

/** The source rules over a project that keeps changing. */
export interface Linter {
  /**
   * Checks an editor's text with its headers alone, without waiting for the project to be read.
   * Gives at most the file's result, with only those findings that `update` will give too.
   */
  preview(path: string, text: string): Promise<FileResult[]>;
  /**
   * Takes a file's text from an editor or, without `text`, from the disk, where it may be gone.
   * Gives the result for that file and for each file reported before whose findings it changed.
   */
  update(path: string, text?: string): Promise<FileResult[]>;
  /** Gives a result for every source file of the project. */
  scan(options?: ScanOptions): Promise<FileResult[]>;
  dispose(): void;
}
