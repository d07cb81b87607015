import path from 'node:path';
import { isWithin } from '../../data/paths';
import type { FileResult, Linter, LintSettings } from './linter';
import { skipsOf } from './linter';
import { hasRival, withHeaders, withNeighbours } from './neighbours';
import { excluder, isPlainlyUnlisted, listSourceFiles } from './source-files';
import { isSourceFile } from './source-text';
import { Workspace } from './workspace';

/** A linter that works in the calling thread. `unsaved` holds the editor's texts by path. */
export function localLinter(
  { folders, exclude, encodings = {}, cacheFolder }: LintSettings,
  unsaved = new Map<string, string>(),
): Linter {
  const workspace = new Workspace(encodingOf, unsaved);
  /** The last result given for each file, as JSON. */
  const reported = new Map<string, string>();
  /** Files whose code may give findings in a reported file. */
  const watched = new Set<string>();
  /** Each open file that no listing has, such as a git-ignored one, and the files that came in with it. */
  const guests = new Map<string, string[]>();
  let firstLoad: Promise<void> | undefined;

  async function list(): Promise<string[]> {
    const lists = await Promise.all(folders.map((folder) => listSourceFiles(folder, exclude)));
    return [...new Set(lists.flat())];
  }

  function loadOnce(): Promise<void> {
    return (firstLoad ??= list().then((files) => {
      workspace.useCache(cacheFolder, [folders, exclude, encodings]);
      return workspace.load(files);
    }));
  }

  function foldersAround(file: string): string[] {
    return folders.filter((folder) => isWithin(folder, file));
  }

  /** That of the innermost folder. A file outside them all takes the first folder's. */
  function encodingOf(file: string): string | undefined {
    const [folder = ''] = [...foldersAround(file).sort().reverse(), ...folders];
    return encodings[folder];
  }

  const neighboursOf = (file: string) => withNeighbours(file, encodingOf(file), unsaved.get(file));

  const guestFiles = () => new Set([...guests.values()].flat());

  function isExcluded(file: string): boolean {
    return foldersAround(file).every((folder) =>
      excluder(folder, exclude)(path.relative(folder, file)),
    );
  }

  function isLeftOut(file: string): boolean {
    return (
      !isSourceFile(file) ||
      foldersAround(file).every((folder) => isPlainlyUnlisted(folder, file, exclude))
    );
  }

  async function isListed(file: string): Promise<boolean> {
    if (!workspace.has(file) && isLeftOut(file)) return false;
    await loadOnce();
    // New files come in bursts, as from a checkout, so one listing takes them all in.
    if (!workspace.has(file))
      await workspace.load((await list()).filter((each) => !workspace.has(each)));
    return workspace.has(file);
  }

  /** Takes in a file that the project lists or that is open, and tells whether it is either. */
  async function admit(file: string): Promise<boolean> {
    if (!guestFiles().has(file) && (await isListed(file))) return true;
    const before = guests.get(file) ?? [];
    guests.delete(file);
    if (unsaved.has(file) && !isExcluded(file)) {
      await loadOnce();
      const known = new Set([...before, ...guestFiles()]);
      const party = neighboursOf(file).filter((each) => known.has(each) || !workspace.has(each));
      guests.set(file, party);
      await workspace.load(party);
    }
    const staying = guestFiles();
    await workspace.remove(before.filter((each) => !staying.has(each)));
    return staying.has(file);
  }

  async function lintAlone(file: string): Promise<FileResult[]> {
    const alone = new Workspace(encodingOf, unsaved);
    await alone.load(neighboursOf(file));
    await alone.analyse(() => true);
    return alone.results([file]);
  }

  function remember(results: FileResult[]): FileResult[] {
    for (const result of results) reported.set(result.path, fingerprint(result));
    return results;
  }

  return {
    async preview(file, text) {
      if (isLeftOut(file)) return [];
      const near = new Workspace(encodingOf, new Map(unsaved).set(file, text));
      const headers = withHeaders(file, encodingOf(file), text);
      await near.load(headers.files.filter((each) => !isLeftOut(each)));
      await near.analyse(() => true);
      const result = near.lastingResult(file);
      const restsOnGuess = result.findings.length > 0 && headers.guessed.size > 0;
      return restsOnGuess && hasRival(headers, await list()) ? [] : [result];
    },

    async update(file, text) {
      if (text === undefined) unsaved.delete(file);
      else unsaved.set(file, text);
      if (foldersAround(file).length === 0) return lintAlone(file);
      if (!(await admit(file))) {
        reported.delete(file);
        return [{ path: file, findings: [] }];
      }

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
      const kept = new Set([...files, ...guestFiles()]);
      await workspace.remove(workspace.files().filter((file) => !kept.has(file)));
      if (!isFirst) await workspace.load(files, options.signal);
      await workspace.analyse(() => true, options);
      workspace.saveCache();
      return remember(workspace.results(files));
    },

    dispose: () => unsaved.clear(),
  };
}

function fingerprint(result: FileResult): string {
  return result.findings.length + skipsOf(result).length > 0 ? JSON.stringify(result) : '';
}
