// A case: what the user wants run, as it is written in a cases file or on the command line.
import type { Location, RelatedPlace } from './finding';
import type { TensorSpec, Tolerance } from './tensor';

export const casesFileEnding = '.opvet.json';

/** One item of `cases` in a file. */
export interface CaseJson {
  name: string;
  /** Its name, with `domain::` before it where several domains have that name. */
  operator: string;
  attributes?: Record<string, unknown>;
  /** null leaves out an optional input. */
  inputs: (TensorSpec | null)[];
  /** null leaves an output uncompared. */
  expect?: (TensorSpec | null)[];
  /** How many outputs to ask for, where the operator's last one is variadic. */
  outputs?: number;
  tolerance?: Partial<Tolerance>;
}

export interface Case extends CaseJson {
  /** Where its relative paths start. */
  folder: string;
  /** For a case from a file: its place in `cases`, and the span of its name. */
  index?: number;
  location?: Location;
}

export interface CasesFile {
  path: string;
  /** Those that have no mistake. */
  cases: Case[];
  mistakes: RelatedPlace[];
}
