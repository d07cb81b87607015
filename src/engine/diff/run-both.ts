// Which cases and models a diff runs.
import { basename, relative } from 'node:path';
import type { Case } from '../../data/case';
import { InputError } from '../../data/input-error';
import type { SkippedFile } from '../../data/report';
import type { Configuration } from '../configuration/configuration';
import { overloadsNamed } from '../run/find-operator';
import { openModel } from '../run/prepare-model';
import type { OpenedModel } from '../run/prepare-model';
import { projectCases } from '../run/project-cases';
import type { BuiltLibrary } from './build';
import { caseContests, compareRuns, modelContests } from './compare-runs';
import type { RunComparison } from './compare-runs';
import type { Pairing } from './pair-libraries';

export interface RunFiles {
  /** With none, the project's are used. */
  cases?: string[];
  models?: string[];
}

interface Runs {
  cases: Case[];
  models: OpenedModel[];
  /** What the user named must be compared, or the job is not done. */
  isNamed: boolean;
}

export async function openRunFiles(
  { cases = [], models = [] }: RunFiles,
  configuration: Configuration,
): Promise<Runs> {
  const found = await projectCases(cases, configuration);
  if (cases.length > 0 && found.length === 0)
    throw new InputError(`There is no case in ${cases.join(', ')}.`);
  return {
    cases: found,
    models: await Promise.all(models.map(openModel)),
    isNamed: cases.length + models.length > 0,
  };
}

const has = ({ library }: BuiltLibrary, { operator }: Case) =>
  overloadsNamed(operator, library.operators).length > 0;

function strayCases({ cases, isNamed }: Runs, libraries: BuiltLibrary[]): SkippedFile[] {
  if (!isNamed || libraries.some(({ library }) => library.status !== 'loaded')) return [];
  return cases.flatMap((given) =>
    given.location && !libraries.some((each) => has(each, given))
      ? {
          path: given.location.path,
          reason: `The case "${given.name}" was not run: neither build has ${given.operator}.`,
        }
      : [],
  );
}

export async function runBoth(
  runs: Runs,
  { pairs, removed, added }: Pairing,
  signal?: AbortSignal,
): Promise<Omit<RunComparison, 'isWhole'> & { incomplete?: string }> {
  const olds = [...pairs.map(({ before }) => before), ...removed];
  const latests = [...pairs.map(({ after }) => after), ...added];
  const [saved] = [...olds, ...latests].flatMap(({ savedIn }) => savedIn ?? []);
  if (saved !== undefined) {
    if (runs.isNamed)
      throw new InputError(
        `Cases and models run on both builds, and ${saved} is only a listing. Name that build's library.`,
      );
    const isUsed = runs.cases.some((given) => latests.some((each) => has(each, given)));
    const reason = "It is only a listing, so the results of the project's cases were not compared.";
    return { changes: [], timings: [], skipped: isUsed ? [{ path: saved, reason }] : [] };
  }

  const contests = pairs.flatMap(({ before, after }) =>
    before.listed && after.listed ? caseContests(before.listed, after.listed, runs.cases) : [],
  );
  const skipped = strayCases(runs, [...olds, ...latests]);
  const listedOf = (side: BuiltLibrary[]) => side.flatMap(({ listed }) => listed ?? []);
  const [[old, ...moreOld], [latest, ...moreLatest]] = [listedOf(olds), listedOf(latests)];
  for (const model of runs.models) {
    const own =
      old && latest
        ? await modelContests(model, [old, ...moreOld], [latest, ...moreLatest], signal)
        : [];
    const isNamesake = runs.models.some(
      ({ path }) => path !== model.path && basename(path) === basename(model.path),
    );
    const title = isNamesake ? relative('.', model.path) : undefined;
    contests.push(...own.map((contest) => ({ ...contest, title })));
    if (own.length === 0)
      skipped.push({
        path: model.path,
        reason: 'It uses no operator of either build, so it was not run.',
      });
  }
  const comparison = await compareRuns(contests);
  const isWhole = !runs.isNamed || (comparison.isWhole && skipped.length === 0);
  return {
    ...comparison,
    skipped: [...skipped, ...comparison.skipped],
    incomplete: isWhole ? undefined : 'A case or a model that was named was not compared.',
  };
}
