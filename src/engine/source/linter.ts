import type { Finding, IgnoreComment } from '../../data/finding';
import type { Exclusion } from '../../data/settings';

export interface LintSettings {
  /** The project: absolute folders whose files may supply headers and definitions. */
  folders: string[];
  exclude?: Exclusion[];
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
}

export interface ScanOptions {
  signal?: AbortSignal;
  onProgress?: (done: number, total: number) => void;
}

/** The source rules over a project that keeps changing. */
export interface Linter {
  /**
   * Takes a file's text from an editor or, without `text`, from the disk, where it may be gone.
   * Gives the result for that file and for each file reported before whose findings it changed.
   */
  update(path: string, text?: string): Promise<FileResult[]>;
  /** Gives a result for every source file of the project. */
  scan(options?: ScanOptions): Promise<FileResult[]>;
  dispose(): void;
}
