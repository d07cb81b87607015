// Runs the same cases and models on both builds, in turns, and compares their outputs and times.
import type { Case } from '../../data/case';
import { breaking, changeOf, harmless } from '../../data/change';
import type { Alteration, Change, Timing } from '../../data/change';
import { ranToItsEnd } from '../../data/check';
import type { SkippedFile } from '../../data/report';
import type { RunResult } from '../../data/run';
import type { Tolerance } from '../../data/tensor';
import { predicateOf } from '../../rules/wrong-result';
import { compareTensors } from '../../tensors/compare';
import { overloadsNamed } from '../run/find-operator';
import { planModel } from '../run/plan-model';
import type { PreparedRun } from '../run/prepare-case';
import type { OpenedModel } from '../run/prepare-model';
import { prepareCases, runPrepared } from '../run/run-cases';
import type { ListedLibrary } from '../run/run-cases';

/** One case or data set, as a build is asked it. */
interface Ask {
  listed: ListedLibrary;
  run: PreparedRun | RunResult;
}

interface Contest {
  before: Ask;
  after: Ask;
  tolerance?: Partial<Tolerance>;
}

export interface RunComparison {
  changes: Change[];
  timings: Timing[];
  skipped: SkippedFile[];
}

/** Neither build always goes first, or always follows the other. */
const turns = ['before', 'after', 'after', 'before', 'before', 'after'] as const;

export function caseContests(
  before: ListedLibrary,
  after: ListedLibrary,
  cases: Case[],
): Contest[] {
  // A case of an operator that only one build has is told of as that operator.
  const shared = cases.filter(({ operator }) =>
    [before, after].every(
      ({ evidence }) => overloadsNamed(operator, evidence.library.operators).length > 0,
    ),
  );
  const [old, latest] = [prepareCases(before, shared), prepareCases(after, shared)];
  return shared.flatMap(({ tolerance }, at) =>
    old[at] && latest[at]
      ? {
          before: { listed: before, run: old[at] },
          after: { listed: after, run: latest[at] },
          tolerance,
        }
      : [],
  );
}

type Libraries = [ListedLibrary, ...ListedLibrary[]];

export async function modelContests(
  model: OpenedModel,
  old: Libraries,
  latest: Libraries,
  signal?: AbortSignal,
) {
  const ask = {
    casesFiles: [],
    caseNames: [],
    attributes: {},
    inputs: [],
    expect: [],
    tolerance: {},
  };
  const [{ runs: befores, unused }, { runs: afters }] = [
    await planModel(model, old, ask, signal),
    await planModel(model, latest, ask, signal),
  ];
  if (unused) return [];
  return befores.flatMap((before, at): Contest[] => {
    const after = afters[at] ?? afters[0];
    return after ? [{ before, after }] : [];
  });
}

/** One child for each library. Only the plain run is done, since `check` is for the kernels' faults. */
async function takeTurn(asks: Ask[], results: Map<Ask, RunResult[]>): Promise<void> {
  for (const listed of new Set(asks.map((ask) => ask.listed))) {
    const own = asks.filter((ask) => ask.listed === listed);
    const runs = own.map(({ run }) =>
      'request' in run ? { ...run, request: { ...run.request, isPlain: true } } : run,
    );
    for (const [at, result] of (await runPrepared(listed, runs)).entries()) {
      const ask = own[at];
      // Two turns' outputs show whether they vary, and large ones are not kept longer.
      const earlier = (ask && results.get(ask)) ?? [];
      if (ask)
        results.set(ask, [...earlier, earlier.length < 2 ? result : { ...result, outputs: [] }]);
    }
  }
}

function differenceOf(
  old: RunResult,
  latest: RunResult,
  tolerance?: Partial<Tolerance>,
): string | undefined {
  const predicates = old.outputs.map(({ name, tensor: expected }, at) => {
    const tensor = latest.outputs[at]?.tensor;
    const title = name.startsWith('output ') ? name : `output ${name}`;
    if (!tensor) return expected && `${title} is no longer made.`;
    const difference = expected && compareTensors(tensor, expected, tolerance);
    const predicate = predicateOf(
      { name, tensor, expected, difference },
      (value) => `was ${value}`,
    );
    return predicate && `${title} ${predicate}`;
  });
  return predicates.find(Boolean);
}

const isAsExpected = ({ outputs }: RunResult) =>
  outputs.some(({ expected }) => expected) && outputs.every(({ difference }) => !difference);

function medianTime(results: RunResult[]): number {
  const times = results
    .flatMap(({ microseconds }) => microseconds ?? [])
    .sort((first, second) => first - second);
  return times[times.length >> 1] ?? 0;
}

const inputTypesOf = ({ inputs }: RunResult) => inputs.map((input) => input?.type).join();

function judged(
  olds: RunResult[],
  latests: RunResult[],
  { tolerance }: Contest,
): Partial<RunComparison> {
  const [[old, oldAgain], [latest, latestAgain]] = [olds, latests];
  if (!old || !latest) return {};
  const { library, operator } = latest;
  const place = latest.case === undefined ? '' : ` in "${latest.case}"`;
  const skip = (why: string) => ({
    skipped: [
      { path: library, reason: `The results of ${operator}${place} were not compared. ${why}` },
    ],
  });
  const changes = (alteration: Alteration) => [changeOf(library, 'result', operator, alteration)];
  const about = latest.case ?? '';

  if (!ranToItsEnd(old))
    return ranToItsEnd(latest)
      ? { changes: changes(harmless(about, `now runs${place}. The old build did not.`)) }
      : skip(old.reason ?? '');
  if (latest.lacks) return skip(latest.reason ?? '');
  if (!ranToItsEnd(latest))
    return {
      changes: changes(breaking(about, `no longer runs${place}. ${latest.reason ?? ''}`.trim())),
    };
  if (inputTypesOf(old) !== inputTypesOf(latest))
    return skip('The builds choose other overloads. Write the types of its inputs in the case.');

  const varies = oldAgain !== undefined && differenceOf(old, oldAgain, tolerance) !== undefined;
  const difference = varies
    ? undefined
    : (differenceOf(old, latest, tolerance) ??
      (latestAgain && differenceOf(old, latestAgain, tolerance)));
  const [oldMicroseconds, newMicroseconds] = [medianTime(olds), medianTime(latests)];
  const timing: Timing = {
    library,
    operator,
    case: latest.case,
    outputs: varies ? 'varies' : difference ? 'differ' : 'same',
    oldMicroseconds,
    newMicroseconds,
    ratio: Number((newMicroseconds / oldMicroseconds).toPrecision(3)),
  };
  if (varies)
    return { timings: [timing], ...skip("The old build's are not the same from run to run.") };
  if (!difference) return { timings: [timing] };
  const alteration =
    isAsExpected(latest) && latestAgain && isAsExpected(latestAgain)
      ? harmless(about, `has another result${place}, which is the expected one: ${difference}`)
      : breaking(about, `has another result${place}: ${difference}`);
  return { timings: [timing], changes: changes(alteration) };
}

export async function compareRuns(contests: Contest[]): Promise<RunComparison> {
  const results = new Map<Ask, RunResult[]>();
  // What did not run at first has no time to take, and may cost a whole deadline.
  const goesOn = ({ before, after }: Contest) =>
    [before, after].every((ask) => results.get(ask)?.slice(0, 1).every(ranToItsEnd) ?? true);
  for (const side of turns) {
    const asked = contests.filter((contest) => !results.has(contest[side]) || goesOn(contest));
    await takeTurn(
      asked.map((contest) => contest[side]),
      results,
    );
  }
  const verdicts = contests.map((contest) =>
    judged(results.get(contest.before) ?? [], results.get(contest.after) ?? [], contest),
  );
  return {
    changes: verdicts.flatMap(({ changes = [] }) => changes),
    timings: verdicts.flatMap(({ timings = [] }) => timings),
    skipped: verdicts.flatMap(({ skipped = [] }) => skipped),
  };
}
