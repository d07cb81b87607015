// A filled-in case for an operator, for the user to start from.
import type { CaseJson } from '../../data/case';
import { ranToItsEnd } from '../../data/check';
import { qualifiedName } from '../../data/operator';
import type { Operator } from '../../data/operator';
import type { Inputs, RunResult } from '../../data/run';
import { guessInputs } from './guess';
import type { Guess } from './guess';
import { guessAttributes } from './guess-attributes';

export function caseOfGuess(operator: Operator, guess: Guess): CaseJson {
  const attributes = guessAttributes(operator);
  return {
    name: `${operator.name} runs`,
    operator: qualifiedName(operator),
    ...(Object.keys(attributes).length > 0 && { attributes }),
    inputs: guess.map(({ spec }) => spec),
  };
}

const typesAndShapes = (inputs: Guess | Inputs) =>
  JSON.stringify(inputs.map((input) => [input?.type, input?.shape]));

/** `runs` are those of a check of the operator's library. The case starts from a guess that ran there. */
export function suggestCase(operator: Operator, runs: RunResult[] = []): CaseJson {
  const ran = runs
    .filter((run) => run.operator === qualifiedName(operator) && ranToItsEnd(run))
    .map(({ inputs }) => typesAndShapes(inputs));
  const guesses = guessInputs(operator);
  const guess = guesses.find((each) => ran.includes(typesAndShapes(each))) ?? guesses[0];
  return caseOfGuess(operator, guess ?? []);
}
