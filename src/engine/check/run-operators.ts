// Runs each operator of a library: on its cases, or else on a model's nodes, or else on guesses.
import type { Case } from '../../data/case';
import { wasRun } from '../../data/check';
import type { InputError } from '../../data/input-error';
import type { LibraryEvidence } from '../../data/library-evidence';
import type { Operator } from '../../data/operator';
import type { RunResult } from '../../data/run';
import type { Load } from '../load/load-library';
import { runPrepared, whyNotRun } from '../run/run-cases';
import { modelRuns } from './model-runs';
import { caseRuns, guessedRun, runWithoutOptionals, skippedOperator } from './planned-runs';
import type { MadeRun, PlannedRun } from './planned-runs';

export interface RunSources {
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

export async function planRuns(
  evidence: LibraryEvidence,
  load: Load | undefined,
  { cases = [], models = [], onMistake }: RunSources,
): Promise<PlannedRun[]> {
  const { path, operators } = evidence.library;
  const skip = (operator: Operator, why: string) => ({
    operator,
    run: skippedOperator(path, operator, why),
  });
  const reason = whyNotRun({ evidence, load });
  if (!load || reason !== undefined) return operators.map((each) => skip(each, reason ?? ''));

  const given = caseRuns(cases, operators, load, onMistake);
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

async function make(planned: PlannedRun[], evidence: LibraryEvidence, load?: Load) {
  const runs = planned.map(({ run }) => run);
  const results = await runPrepared({ evidence, load }, runs);
  return planned.flatMap(({ operator, run }, index): MadeRun[] => {
    const result = results[index];
    return result ? [{ operator, result, ...('request' in run && { request: run.request }) }] : [];
  });
}

/** Where other inputs served, those that did not are a remark on the operator's first row. */
function withoutIdleRows(runs: MadeRun[]): MadeRun[] {
  const isIdle = ({ result }: MadeRun) => result.inputsFrom === 'model' && !wasRun(result);
  const [first, ...others] = runs.filter((run) => !isIdle(run));
  const idle = runs.filter(isIdle).map(({ result }) => result);
  if (!first || idle.length === 0) return runs;
  if (!wasRun(first.result)) return runs.filter(isIdle);
  const nodes = idle.length === 1 ? '1 node' : `${idle.length} nodes`;
  const remark = `It did not run as ${nodes} of the model: ${idle[0]?.reason ?? ''}`;
  const result = {
    ...first.result,
    reason: [first.result.reason, remark].filter(Boolean).join(' '),
    findings: [first.result, ...idle].flatMap(({ findings }) => findings),
  };
  return [{ ...first, result }, ...others];
}

/** At least one for each operator, in the order of the listing. */
export async function runOperators(
  planned: PlannedRun[],
  evidence: LibraryEvidence,
  load?: Load,
): Promise<MadeRun[]> {
  const { operators } = evidence.library;
  const first = await make(planned, evidence, load);
  if (!load) return first;

  const settled = first.filter(({ result }) => result.inputsFrom !== 'model' || wasRun(result));
  const guessed = lacking(operators, settled).map((operator) => guessedRun(operator, load));
  const bare = first
    .filter(({ result }) => result.inputsFrom === 'guess' && result.status === 'passed')
    .flatMap((run) => runWithoutOptionals(run, load));
  const second = (await make([...guessed, ...bare], evidence, load)).filter(
    ({ result }, index) => index < guessed.length || !['passed', 'skipped'].includes(result.status),
  );

  const byOperator = new Map(operators.map((operator) => [operator, [] as MadeRun[]]));
  for (const run of [...first, ...second]) byOperator.get(run.operator)?.push(run);
  return [...byOperator.values()].flatMap(withoutIdleRows);
}
