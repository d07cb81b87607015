// An operator that the user named with no inputs.
import type { Case } from '../../data/case';
import { InputError } from '../../data/input-error';
import { qualifiedName } from '../../data/operator';
import type { Operator } from '../../data/operator';
import type { LoadSettings } from '../../data/settings';
import { findOverloads } from './find-operator';
import { guessInputs } from './guess';
import { countRange, fitInputs } from './overloads';
import { prepareCase, preparedWith } from './prepare-case';
import type { PreparedRun } from './prepare-case';
import { requestOf } from './request';

export function prepareGuess(
  given: Case,
  operators: Operator[],
  library: string,
  settings?: LoadSettings,
): PreparedRun {
  const [operator] = findOverloads(given.operator, operators);
  const [least] = countRange(operator.inputs ?? []);
  if (least === 0) return prepareCase(given, operators, library, settings);
  if (given.expect?.length)
    throw new InputError(
      `${qualifiedName(operator)} needs its inputs, for an output to be expected.`,
    );
  const [first = given, ...others] = guessInputs(operator).map((guess) => ({
    ...given,
    inputs: guess.map(({ spec }) => spec),
  }));
  const request = requestOf(first, [operator], library, settings);
  const otherGuesses = others.map((each) => fitInputs([operator], each).inputs);
  return preparedWith({ ...request, isGuessed: true, otherGuesses }, given, library);
}
