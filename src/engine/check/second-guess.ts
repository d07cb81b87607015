// A sound kernel may assume a rank. Given a lower one it takes garbage for sizes, and seems broken.
import { ranToItsEnd } from '../../data/check';
import type { Inputs } from '../../data/run';
import { excusedBy, mayComeFromRank } from '../../rules/checks/excused-guess';
import type { Load } from '../load/load-library';
import { inputTexts, madeUpRun } from './planned-runs';
import type { MadeRun, PlannedRun } from './planned-runs';

const shapeOf = ([first]: Inputs) => first?.shape ?? [];

/**
 * For a guess on which something went wrong: the guesses of a higher rank, the highest first. One of a
 * lower rank, or with a batch of one, would also excuse a kernel that handles only its first row.
 */
export function secondGuess({ operator, request, result }: MadeRun, load: Load): PlannedRun[] {
  if (result.inputsFrom !== 'guess' || !result.isSuspect || !request) return [];
  if (!result.findings.every(mayComeFromRank)) return [];
  const rank = shapeOf(result.inputs).length;
  const [inputs, ...otherGuesses] = (request.otherGuesses ?? [])
    .filter((guess) => shapeOf(guess).length > rank && shapeOf(guess)[0] !== 1)
    .sort((first, second) => shapeOf(second).length - shapeOf(first).length);
  if (!inputs) return [];
  const repeat = { ...request.repeat, inputs: inputTexts(inputs) };
  const again = { ...request, inputs, otherGuesses, repeat };
  return [madeUpRun(load, operator, 'guess', () => again)];
}

/** The second takes the place of the first only if all went well with it. */
export function betterOf(first: MadeRun, second: MadeRun): MadeRun {
  const { result } = second;
  if (result.isSuspect || !ranToItsEnd(result)) return first;
  // Garbage sizes show in many ways, and one hint is enough.
  const excused = first.result.findings.slice(0, 1).map((each) => excusedBy(each, result.inputs));
  return { ...second, result: { ...result, findings: [...result.findings, ...excused] } };
}
