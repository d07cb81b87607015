// `opvet diff`: two builds in, a report out.
import { basename, resolve } from 'node:path';
import { addition, changeOf, removal } from '../../data/change';
import type { Alteration, Change } from '../../data/change';
import { InputError } from '../../data/input-error';
import { createReport } from '../../data/report';
import type { Report, SkippedFile } from '../../data/report';
import { judge } from '../../rules/judge';
import type { Configuration } from '../configuration/configuration';
import { fileKind } from '../files/file-kind';
import { findTargets, withInspector } from '../inspect-paths';
import type { JobTools } from '../inspect-paths';
import { inspectionOf } from '../load/read-library';
import type { BuiltLibrary } from './build';
import { compareLibraries } from './compare-libraries';
import { fileNameOf, pairLibraries, stemOf } from './pair-libraries';
import type { Pairing } from './pair-libraries';
import { openRunFiles, runBoth } from './run-both';
import type { RunFiles } from './run-both';
import { isSavedListing, readSavedListing } from './saved-listing';

interface Side {
  libraries: BuiltLibrary[];
  skipped: SkippedFile[];
}

/** Finds or reads a side at once, so that a mistake in either stops the command before anything runs. */
async function openSide(
  path: string,
  configuration: Configuration,
): Promise<(tools: JobTools) => Promise<Side>> {
  if (fileKind(path) === 'file' && isSavedListing(path)) {
    const libraries = await readSavedListing(path);
    return () => Promise.resolve({ libraries, skipped: [] });
  }
  const { targets, skipped } = await findTargets([path], configuration);
  return async ({ inspector, inTurn, stop }) => {
    const all = targets.map((target) =>
      inTurn(target, () => inspector.list(target.path, target.settings, stop)),
    );
    const libraries = (await Promise.all(all)).map((listed) => ({
      ...inspectionOf(listed.evidence),
      listed,
    }));
    return { libraries, skipped };
  };
}

function libraryChanges({ removed, added }: Pairing): Change[] {
  const told = (built: BuiltLibrary, alteration: Alteration) => ({
    ...changeOf(built.library.path, 'library', fileNameOf(built), alteration),
    savedIn: built.savedIn,
  });
  return [
    // One that does not load here may load for its users, such as one for a GPU.
    ...removed.map((built) => told(built, removal('is not in the new build.'))),
    ...added.map((built) => told(built, addition('is new.'))),
  ];
}

export function reportOnDiff(
  [oldPath, newPath]: [string, string],
  files: RunFiles,
  configuration: Configuration,
  signal?: AbortSignal,
): Promise<Report> {
  return withInspector(configuration, signal, async (tools) => {
    for (const path of [oldPath, newPath].filter((each) => fileKind(each) === 'other'))
      throw new InputError(`${path} is no regular file or folder. Save the listing in a file.`);
    const [loadOld, loadNew] = [
      await openSide(oldPath, configuration),
      await openSide(newPath, configuration),
    ];
    const [old, latest, runs] = await Promise.all([
      loadOld(tools),
      loadNew(tools),
      openRunFiles(files, configuration),
    ]);
    const pairing = pairLibraries(old.libraries, latest.libraries);
    const comparisons = await Promise.all(pairing.pairs.map(compareLibraries));
    const ran = await runBoth(runs, pairing, tools.stop);

    const changes = [
      ...comparisons.flatMap((each) => each.changes),
      ...ran.changes,
      ...libraryChanges(pairing),
    ];
    const skipped = [old, latest, ...comparisons, ran].flatMap((each) => each.skipped);
    // A library is not new if the old folder has a file of its name that could not be read.
    const unread = new Set(old.skipped.map(({ path }) => stemOf(basename(path))));
    const unlisted =
      comparisons.some(({ isWhole }) => !isWhole) ||
      pairing.added.some((built) => unread.has(stemOf(fileNameOf(built))));
    return createReport({
      compared: {
        old: resolve(oldPath),
        new: resolve(newPath),
        libraries: latest.libraries.length + pairing.removed.length,
      },
      libraries: latest.libraries.map(({ library }) => library),
      changes,
      timings: ran.timings.length > 0 ? ran.timings : undefined,
      findings: [
        ...judge((rule) => rule.changes?.(changes)),
        ...comparisons.flatMap(({ findings }) => findings),
        ...pairing.added.flatMap(({ findings }) =>
          findings.filter(({ severity }) => severity === 'error'),
        ),
      ],
      skipped: [...new Map(skipped.map((each) => [each.path + each.reason, each])).values()],
      incomplete: unlisted
        ? 'A library was not listed, so its builds were not compared.'
        : ran.incomplete,
    });
  });
}
