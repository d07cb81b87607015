// Keeps the source rules' findings in step with the editors and the disk.
import type { Finding } from '../../data/finding';
import type { FileResult, Linter, ScanOptions } from '../../engine';
import { debounce } from '../debounce';

export interface ProjectParts {
  startLinter(): Linter;
  /** The text of a source file that is open in the editor. */
  openText(path: string): string | undefined;
  /** Whether a scan would cover the file. Without a scan, only open files are reported. */
  inWorkspace(path: string): boolean;
  /** Gives a result as the user wants to see it. */
  applyPolicy(result: FileResult): FileResult;
  /** Replaces what is shown for a file; no result clears it. */
  publish(path: string, result?: FileResult): void;
  onError: (error: unknown) => void;
}

/** Long enough to pass over a burst of keys, short enough to feel like typing. */
const typingPauseMilliseconds = 150;

export type Project = ReturnType<typeof createProject>;

export function createProject(parts: ProjectParts) {
  const results = new Map<string, FileResult>();
  const pending = new Set<string>();
  /** Files that changed since their last preview, and those for which a preview is all that is shown. */
  const [unpreviewed, previewed] = [new Set<string>(), new Set<string>()];
  let linter: Linter | undefined;
  /** Until a linter has read the project, its updates take long. */
  let hasRead = false;
  let scanned = false;
  let queue = Promise.resolve();
  const pause = debounce(typingPauseMilliseconds, () => void flush());

  function show(result: FileResult): void {
    const { path, findings, skipped, skippedLines } = result;
    previewed.delete(path);
    const wanted = parts.openText(path) !== undefined || (scanned && parts.inWorkspace(path));
    if (wanted && (findings.length > 0 || skipped || skippedLines)) {
      results.set(path, result);
      parts.publish(path, parts.applyPolicy(result));
    } else if (results.delete(path)) parts.publish(path);
  }

  async function preview(path: string): Promise<void> {
    const text = parts.openText(path);
    // What an earlier linter found is more complete.
    const isWanted = () => !hasRead && (!results.has(path) || previewed.has(path));
    if (text === undefined || !isWanted()) return;
    const current = (linter ??= parts.startLinter());
    // The update that follows meets the same fault, and reports it.
    const [result] = await current.preview(path, text).catch(() => []);
    if (!result || linter !== current || !isWanted()) return;
    show(result);
    previewed.add(path);
  }

  async function update(path: string): Promise<void> {
    const current = (linter ??= parts.startLinter());
    try {
      const changed = await current.update(path, parts.openText(path));
      if (linter !== current) return;
      hasRead ||= parts.inWorkspace(path);
      changed.forEach(show);
    } catch (error) {
      if (linter === current) parts.onError(error);
    }
  }

  /** Resolves once every change so far has its findings. */
  function flush(): Promise<void> {
    const previews = Promise.all([...unpreviewed].map(preview)).catch(parts.onError);
    unpreviewed.clear();
    queue = queue
      .then(async () => {
        await previews;
        for (const path of pending) {
          pending.delete(path);
          await update(path);
        }
      })
      .catch(parts.onError);
    return queue;
  }

  function touch(path: string): void {
    pending.add(path);
    unpreviewed.add(path);
    pause.schedule();
  }

  function stop(): void {
    pause.dispose();
    pending.clear();
    unpreviewed.clear();
    hasRead = false;
    linter?.dispose();
    linter = undefined;
  }

  return {
    /** A file was opened, edited or closed, or changed on disk. */
    touch,
    flush,
    findingsOf(path: string): Finding[] {
      const result = results.get(path);
      return result ? parts.applyPolicy(result).findings : [];
    },
    /** Shows the same results under a changed policy. */
    redraw: () => results.forEach((result, path) => parts.publish(path, parts.applyPolicy(result))),
    isScanned: () => scanned,

    /** Gives nothing when a restart overtook it. */
    async scan(options: ScanOptions): Promise<FileResult[] | undefined> {
      await flush();
      const current = (linter ??= parts.startLinter());
      const all = await current.scan(options).catch((error: unknown) => {
        if (linter === current) throw error;
        return [];
      });
      if (linter !== current) return undefined;
      scanned = hasRead = true;
      const covered = new Set(all.map(({ path }) => path));
      const leftOut = [...results.keys()].filter((path) => !covered.has(path));
      for (const path of leftOut)
        if (parts.openText(path) === undefined) show({ path, findings: [] });
      all.forEach(show);
      return all.map((result) => parts.applyPolicy(result));
    },

    /** Starts over under new settings. A scan is the caller's to repeat. */
    restart(openPaths: string[]): void {
      stop();
      for (const path of [...results.keys()])
        if (!openPaths.includes(path)) show({ path, findings: [] });
      openPaths.forEach(touch);
    },

    dispose: stop,
  };
}
