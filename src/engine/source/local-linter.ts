import { isWithin } from '../../data/paths';
import type { FileResult, Linter, LintSettings } from './linter';
import { withNeighbours } from './neighbours';
import { isPlainlyUnlisted, listSourceFiles } from './source-files';
import { isSourceFile } from './source-text';
import { Workspace } from './workspace';

/** A linter that works in the calling thread. `unsaved` holds the editor's texts by path. */
export function localLinter(
  { folders, exclude }: LintSettings,
  unsaved = new Map<string, string>(),
): Linter {
  const workspace = new Workspace(unsaved);
  /** The last result given for each file, as JSON. */
  const reported = new Map<string, string>();
  /** Files whose code may give findings in a reported file. */
  const watched = new Set<string>();
  /** Open files that only a whole listing showed to be left out. */
  const ignored = new Set<string>();
  let firstLoad: Promise<void> | undefined;

  async function list(): Promise<string[]> {
    const lists = await Promise.all(folders.map((folder) => listSourceFiles(folder, exclude)));
    return [...new Set(lists.flat())];
  }

  function loadOnce(): Promise<void> {
    return (firstLoad ??= list().then((files) => workspace.load(files)));
  }

  async function isCovered(file: string): Promise<boolean> {
    if (!workspace.has(file) && (ignored.has(file) || isLeftOut(file))) return false;
    await loadOnce();
    if (workspace.has(file)) return true;
    // New files come in bursts, as from a checkout, so one listing takes them all in.
    await workspace.load((await list()).filter((each) => !workspace.has(each)));
    if (!workspace.has(file) && unsaved.has(file)) ignored.add(file);
    return workspace.has(file);
  }

  function isLeftOut(file: string): boolean {
    const around = folders.filter((folder) => isWithin(folder, file));
    return around.every((folder) => isPlainlyUnlisted(folder, file, exclude));
  }

  async function lintAlone(file: string): Promise<FileResult[]> {
    const alone = new Workspace(unsaved);
    await alone.load(withNeighbours(file, unsaved.get(file)));
    await alone.analyse(() => true);
    return alone.results([file]);
  }

  function remember(results: FileResult[]): FileResult[] {
    for (const result of results) reported.set(result.path, fingerprint(result));
    return results;
  }

  return {
    async update(file, text) {
      if (text === undefined) {
        unsaved.delete(file);
        ignored.delete(file);
      } else {
        unsaved.set(file, text);
      }
      if (!folders.some((folder) => isWithin(folder, file))) return lintAlone(file);
      if (!isSourceFile(file) || !(await isCovered(file))) return [{ path: file, findings: [] }];

      await workspace.load([file], undefined, true);
      const contributors = await workspace.contributorsTo(file);
      for (const each of contributors) watched.add(each);
      await workspace.analyse((each) => watched.has(each) || reported.has(each));
      const results = workspace.results(new Set([file, ...reported.keys()]));
      return remember(
        results.filter(
          (each) => each.path === file || reported.get(each.path) !== fingerprint(each),
        ),
      );
    },

    async scan(options = {}) {
      const isFirst = !firstLoad;
      await loadOnce();
      const files = isFirst ? workspace.files() : await list();
      const listed = new Set(files);
      ignored.clear();
      await workspace.remove(workspace.files().filter((file) => !listed.has(file)));
      if (!isFirst) await workspace.load(files, options.signal);
      await workspace.analyse(() => true, options);
      return remember(workspace.results(files));
    },

    dispose: () => unsaved.clear(),
  };
}

function fingerprint({ findings, ignoreComments, skipped }: FileResult): string {
  return findings.length > 0 || skipped ? JSON.stringify([findings, ignoreComments, skipped]) : '';
}
