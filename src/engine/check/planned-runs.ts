// The runs of a check, before they are made: from cases, and from guesses.
import type { Case } from '../../data/case';
import { InputError } from '../../data/input-error';
import { qualifiedName } from '../../data/operator';
import type { Operator } from '../../data/operator';
import type { Inputs, RunResult } from '../../data/run';
import { elementCount } from '../../data/tensor';
import { filled } from '../../tensors/fill';
import { argumentOf } from '../../tensors/spec';
import type { Load } from '../load/load-library';
import { overloadsNamed } from '../run/find-operator';
import { guessInputs } from '../run/guess';
import type { Guess } from '../run/guess';
import { fitInputs, parameterAt } from '../run/overloads';
import { prepareCase } from '../run/prepare-case';
import type { PreparedRun } from '../run/prepare-case';
import { requestOf } from '../run/request';
import type { OperatorRequest } from '../run/request';
import { skippedRun } from '../run/run-cases';
import { caseOfGuess } from '../run/suggest-case';

export interface PlannedRun {
  operator: Operator;
  /** A result already, if it cannot be run. */
  run: PreparedRun<OperatorRequest> | RunResult;
}

export interface MadeRun {
  operator: Operator;
  request?: OperatorRequest;
  result: RunResult;
}

const mostWrittenOut = 16;

/** For `--input`. A shape stands for made-up values, and for those that are too many to write out. */
export function inputTexts(inputs: Inputs): string[] {
  return inputs.map((tensor, index) => {
    if (!tensor) return 'null';
    const { type, shape } = tensor;
    if (elementCount(shape) <= mostWrittenOut) {
      const text = argumentOf(tensor);
      if (shape.length < 2 || text !== argumentOf(filled(type, shape, index))) return text;
    }
    return `${type}:${shape.join('x')}${shape.length === 1 ? 'x' : ''}`;
  });
}

export const skippedOperator = (library: string, operator: Operator, reason: string) =>
  skippedRun(library, { operator: qualifiedName(operator), name: '' }, reason);

/** A run of inputs that Opvet made up, in whole or in part. It is skipped if they cannot be made. */
export function madeUpRun(
  { library }: Load,
  operator: Operator,
  inputsFrom: 'model' | 'guess',
  makeRequest: () => OperatorRequest,
): PlannedRun {
  const finish = (result: RunResult) => ({ ...result, inputsFrom });
  try {
    return { operator, run: { request: makeRequest(), finish } };
  } catch (error) {
    if (!(error instanceof InputError)) throw error;
    return { operator, run: finish(skippedOperator(library.path, operator, error.message)) };
  }
}

/** The cases of other libraries' operators are passed over. */
export function caseRuns(
  cases: Case[],
  operators: Operator[],
  { library, settings }: Load,
  onMistake?: (given: Case, error: InputError) => void,
): PlannedRun[] {
  return cases.flatMap((given): PlannedRun[] => {
    const [named] = overloadsNamed(given.operator, operators);
    if (!named) return [];
    try {
      const run = prepareCase(given, operators, library.path, settings);
      return [{ operator: run.request.subject.operator, run }];
    } catch (error) {
      if (!(error instanceof InputError)) throw error;
      onMistake?.(given, error);
      const run = { ...skippedOperator(library.path, named, error.message), case: given.name };
      return [{ operator: named, run }];
    }
  });
}

export function guessedRun(operator: Operator, load: Load): PlannedRun {
  const asCase = (guess: Guess = []) => ({
    ...caseOfGuess(operator, guess),
    folder: '',
  });
  return madeUpRun(load, operator, 'guess', () => {
    const [first, ...others] = guessInputs(operator);
    const request = requestOf(asCase(first), [operator], load.library.path, load.settings);
    return {
      ...request,
      repeat: { ...request.repeat, inputs: inputTexts(request.inputs) },
      isGuessed: true,
      otherGuesses: others.map((guess) => fitInputs([operator], asCase(guess)).inputs),
    };
  });
}

/** A guess that ran, once more without its optional inputs. A kernel that uses one meets a null pointer. */
export function runWithoutOptionals({ operator, request, result }: MadeRun, load: Load) {
  const inputs = result.inputs.map((input, index) =>
    parameterAt(operator.inputs, index)?.arity === 'optional' ? undefined : input,
  );
  const isSound = result.inputsFrom === 'guess' && result.status === 'passed' && !result.isSuspect;
  // The runtime's header for lite operators declares every input optional, whatever the kernel needs.
  const isMeant = operator.inputs?.some(({ arity }) => arity === 'required');
  if (!request || !isSound || !isMeant || !inputs.includes(undefined)) return [];
  const { subject, repeat } = request;
  return madeUpRun(load, operator, 'guess', () => ({
    subject,
    inputs,
    isGuessed: true,
    keepsSizes: true,
    repeat: { command: repeat.command, inputs: inputTexts(inputs) },
  }));
}
