// Runs each operator of a library: on its cases, or else on a model's nodes, or else on guesses.
import type { Case } from '../../data/case';
import { wasRun } from '../../data/check';
import type { InputError } from '../../data/input-error';
import type { LibraryEvidence } from '../../data/library-evidence';
import type { Operator } from '../../data/operator';
import type { Load } from '../load/load-library';
import { runPrepared, whyNotRun } from '../run/run-cases';
import { modelRuns } from './model-runs';
import { caseRuns, guessedRun, runWithoutOptionals, skippedOperator } from './planned-runs';
import type { MadeRun, PlannedRun } from './planned-runs';
import { betterOf, secondGuess } from './second-guess';

export interface CheckOptions {
  cases?: Case[];
  /** ONNX files, whose nodes give attributes, constants and shapes. */
  models?: string[];
  /** May throw, before anything is run. Otherwise a case with a mistake is skipped. */
  onMistake?: (given: Case, error: InputError) => void;
}

const mostGuessed = 500;

function lacking(operators: Operator[], runs: { operator: Operator }[]): Operator[] {
  const have = new Set(runs.map(({ operator }) => operator));
  return operators.filter((operator) => !have.has(operator));
}

/** Overloads that differ from an earlier one only in their opsets. A run of one would run the earlier kernel. */
function shadowed(operators: Operator[]): Operator[] {
  const seen = new Set<string>();
  return operators.filter(({ domain, name, inputs, outputs, needsDevice }) => {
    const signature = JSON.stringify([domain, name, inputs, outputs]);
    return !needsDevice && (seen.has(signature) || !seen.add(signature));
  });
}

export async function planRuns(
  evidence: LibraryEvidence,
  load: Load | undefined,
  { cases = [], models = [], onMistake }: CheckOptions,
): Promise<PlannedRun[]> {
  const { path, operators } = evidence.library;
  const skip = (operator: Operator, why: string) => ({
    operator,
    run: skippedOperator(path, operator, why),
  });
  const reason = whyNotRun({ evidence, load });
  if (!load || reason !== undefined) return operators.map((each) => skip(each, reason ?? ''));

  const given = [
    ...caseRuns(cases, operators, load, onMistake),
    ...shadowed(operators).map((operator) =>
      skip(operator, 'The runtime always chooses an earlier overload with the same types.'),
    ),
  ];
  const known = [
    ...given,
    ...(await modelRuns(models, lacking(operators, given), load, operators)),
  ];
  const guessed = lacking(operators, known).map((operator, index) =>
    index < mostGuessed
      ? guessedRun(operator, load)
      : skip(operator, `Opvet guesses for only ${mostGuessed} operators. Write a case for it.`),
  );
  return [...known, ...guessed];
}

/** What has not been settled without running is skipped. */
export function withoutRunning(planned: PlannedRun[], library: string, why: string): PlannedRun[] {
  return planned.map(({ operator, run }) => ({
    operator,
    run: 'request' in run ? run.finish(skippedOperator(library, operator, why)) : run,
  }));
}

async function make(planned: PlannedRun[], evidence: LibraryEvidence, load?: Load) {
  const runs = planned.map(({ run }) => run);
  const results = await runPrepared({ evidence, load }, runs);
  return planned.flatMap(({ operator, run }, index): MadeRun[] => {
    const result = results[index];
    return result ? [{ operator, result, ...('request' in run && { request: run.request }) }] : [];
  });
}

/** At least one for each operator. What the first runs show decides which others are made. */
export async function runOperators(
  planned: PlannedRun[],
  evidence: LibraryEvidence,
  load?: Load,
): Promise<MadeRun[]> {
  const first = await make(planned, evidence, load);
  if (!load) return first;

  const settled = first.filter(({ result }) => result.inputsFrom !== 'model' || wasRun(result));
  const guessed = lacking(evidence.library.operators, settled).map((operator) =>
    guessedRun(operator, load),
  );
  const runs = [...first, ...(await make(guessed, evidence, load))];

  const higher = runs.flatMap((run) => secondGuess(run, load));
  const bare = runs.flatMap((run) => runWithoutOptionals(run, load));
  const later = await make([...higher, ...bare], evidence, load);
  const seconds = new Map(later.slice(0, higher.length).map((run) => [run.operator, run]));
  const best = runs.map((run) => {
    const second = run.result.inputsFrom === 'guess' && seconds.get(run.operator);
    return second ? betterOf(run, second) : run;
  });
  // To refuse the absence of an optional input is the operator's right.
  const taken = later.slice(higher.length).filter(({ result }) => result.status !== 'skipped');
  return [...best, ...taken];
}
