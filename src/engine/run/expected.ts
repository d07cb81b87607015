// Holds a run's outputs against the expected ones.
import type { Location } from '../../data/finding';
import type { RunOutput, RunResult } from '../../data/run';
import type { Tensor, TensorSpec, Tolerance } from '../../data/tensor';
import { judgeRefusal, judgeResult } from '../../rules/wrong-result';
import { compareTensors } from '../../tensors/compare';
import { tensorOf } from '../../tensors/spec';
import { about, orNothing } from './overloads';

/** Gives an expected output. Values that state no type take that of the real one. */
export type Expected = (type: string) => Tensor;

export interface Expectation {
  /** By the output's place. */
  outputs: (Expected | undefined)[];
  tolerance?: Partial<Tolerance>;
  /** Where the user wrote it. */
  location?: Location;
}

/** Reads it at once, so that a mistake is found before the run. `type` is the output's, if known. */
export function expectedOf(
  spec: TensorSpec,
  folder: string,
  subject: string,
  type?: string,
): Expected {
  const read = (wanted?: string) =>
    tensorOf(spec, { folder, types: wanted === undefined ? undefined : [wanted], seed: 0 });
  const tensor = about(subject, () => read(type));
  return (actual) => (actual === tensor.type ? tensor : (orNothing(() => read(actual)) ?? tensor));
}

function compared(output: RunOutput, expectedAs?: Expected, tolerance?: Partial<Tolerance>) {
  if (!expectedAs) return output;
  const { tensor } = output;
  const expected = expectedAs(tensor?.type ?? '');
  return { ...output, expected, difference: tensor && compareTensors(tensor, expected, tolerance) };
}

export function withExpected(result: RunResult, expectation: Expectation): RunResult {
  const { outputs, tolerance, location } = expectation;
  if (result.outputs.length === 0 && outputs.some(Boolean)) return judgeRefusal(result, location);
  const all = result.outputs.map((output, index) => compared(output, outputs[index], tolerance));
  return judgeResult({ ...result, outputs: all }, location);
}
