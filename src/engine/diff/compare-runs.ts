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
  /** In place of a model's file name, where that does not tell it from another. */
  title?: string;
}

export interface RunComparison {
  changes: Change[];
  timings: Timing[];
  skipped: SkippedFile[];
  /** False if something could not be run on both. */
  isWhole: boolean;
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
  const [{ runs: befores, unused }, { runs: afters, unused: isUnusedNow }] = [
    await planModel(model, old, ask, signal),
    await planModel(model, latest, ask, signal),
  ];
  // A model that only the new build serves is seen to run now, as a change.
  if (unused && isUnusedNow) return [];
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

/** How each output differs, if it does. */
function differencesOf(old: RunResult, latest: RunResult, tolerance?: Partial<Tolerance>) {
  return old.outputs.map(({ name, tensor: expected }, at) => {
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
}

/** Each output is judged alone: one that varies, or that the case expects, does not excuse another. */
function compareOutputs(
  [old, oldAgain = old]: [RunResult, RunResult?],
  latests: RunResult[],
  tolerance?: Partial<Tolerance>,
) {
  const varying = differencesOf(old, oldAgain, tolerance);
  const ofTurns = latests.map((latest) => differencesOf(old, latest, tolerance));
  const differences = varying.flatMap((varies, at) => {
    const text = varies ? undefined : ofTurns.map((texts) => texts[at]).find(Boolean);
    const isExpected = latests.every(({ outputs }) => {
      const output = outputs[at];
      return output?.tensor && output.expected && !output.difference;
    });
    return text ? { text, isExpected } : [];
  });
  return {
    varying: old.outputs.filter((_, at) => varying[at]).map(({ name }) => name),
    difference: differences.find(({ isExpected }) => !isExpected) ?? differences[0],
  };
}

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
  { tolerance, title }: Contest,
): Partial<RunComparison> {
  const [[old, oldAgain], [latest]] = [olds, latests];
  if (!old || !latest) return {};
  const { library } = latest;
  const operator = title ?? latest.operator;
  const place = latest.case === undefined ? '' : ` in "${latest.case}"`;
  const notes = (why: string, which = 'The') => [
    { path: library, reason: `${which} results of ${operator}${place} were not compared. ${why}` },
  ];
  const skip = (why: string) => ({ skipped: notes(why), isWhole: false });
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

  const { varying, difference } = compareOutputs([old, oldAgain], latests.slice(0, 2), tolerance);
  const [oldMicroseconds, newMicroseconds] = [medianTime(olds), medianTime(latests)];
  const timing: Timing = {
    library,
    operator,
    case: latest.case,
    outputs: difference ? 'differ' : varying.length > 0 ? 'varies' : 'same',
    oldMicroseconds,
    newMicroseconds,
    ratio: Number((newMicroseconds / oldMicroseconds).toPrecision(3)),
  };
  const alteration =
    difference &&
    (difference.isExpected
      ? harmless(about, `has another result${place}, which is the expected one: ${difference.text}`)
      : breaking(about, `has another result${place}: ${difference.text}`));
  const unsteady = `The old build's are not the same from run to run: ${varying.join(', ')}.`;
  const which = varying.length < old.outputs.length ? 'Some' : 'The';
  return {
    timings: [timing],
    changes: alteration && changes(alteration),
    skipped: varying.length > 0 ? notes(unsteady, which) : [],
  };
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
    isWhole: verdicts.every(({ isWhole = true }) => isWhole),
  };
}
