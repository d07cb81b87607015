// Running an operator or a model: what is asked of a runtime, and what the user is shown.
import type { Finding } from './finding';
import type { Attribute, Operator } from './operator';
import type { Difference, ElementJson, Tensor } from './tensor';

export type AttributeValue = Pick<Attribute, 'name'> &
  (
    | { type: 'float'; value: number }
    | { type: 'int'; value: bigint }
    | { type: 'string'; value: string }
    | { type: 'floats'; value: number[] }
    | { type: 'ints'; value: bigint[] }
    | { type: 'tensor'; value: Tensor }
  );

/** An input that is undefined is an optional one, left out. */
export type Inputs = (Tensor | undefined)[];

export interface OperatorSubject {
  operator: Operator;
  attributes: AttributeValue[];
  outputCount: number;
  /** The types of the outputs, where they are known and the operator declares none. */
  outputTypes?: (string | undefined)[];
}

export interface ModelSubject {
  model: string;
  /** The names of the inputs that are given, in their order. */
  inputNames: string[];
  /** More libraries whose operators it uses. */
  otherLibraries?: { path: string; entry?: string }[];
}

/** Everything that one run needs, checked and read. */
export interface RunRequest {
  subject: OperatorSubject | ModelSubject;
  inputs: Inputs;
  /** Whether Opvet made up any of it, which may then be to blame for a fault. */
  isGuessed: boolean;
  /** For a guess: more, to try in turn while the operator refuses them or crashes on them. */
  otherGuesses?: Inputs[];
  /** Leaves out the awkward sizes. */
  keepsSizes?: boolean;
  /** Gives only the outputs and the time, with no check of the kernel. */
  isPlain?: boolean;
  /** The command that repeats it, without `--input`, and the text of each input for that flag. */
  repeat: { command: string; inputs?: string[] };
}

export type RunStatus = 'passed' | 'failed' | 'crashed' | 'timed-out' | 'skipped';

export interface RunOutput {
  name: string;
  /** Absent if it was not made, or is no tensor. */
  tensor?: Tensor;
  /** Has a 1 for each element that the kernel never wrote. */
  unwritten?: Uint8Array;
  expected?: Tensor;
  difference?: Difference;
}

export interface RunResult {
  library: string;
  /** With its domain. For a whole model, the model's file name. */
  operator: string;
  /** The name of the case, if it was one. */
  case?: string;
  /** With `--against`, the name of the runtime that it ran on. */
  runtime?: string;
  /** Where its inputs came from. */
  inputsFrom?: 'user' | 'model' | 'guess';
  status: RunStatus;
  /** Why it did not pass; or, if it did, what could not be checked. */
  reason?: string;
  /** For a skipped run, the part that would have let it run. */
  lacks?: 'runtime';
  /** The usual time of one run. */
  microseconds?: number;
  /** The end of what the kernel printed as it was created, and in its first run. */
  printed?: string;
  /** Those that it ran on. */
  inputs: Inputs;
  /** Whether something went wrong on those very inputs, even if that is only a hint. */
  isSuspect?: boolean;
  outputs: RunOutput[];
  findings: Finding[];
}

export interface TensorJson {
  name?: string;
  type: string;
  shape: number[];
  /** Flat, and only for a small tensor. */
  values?: ElementJson[];
}

/** A run in `--format json`. */
export interface RunJson extends Omit<RunResult, 'inputs' | 'isSuspect' | 'outputs' | 'findings'> {
  outputs: TensorJson[];
}
