// Where a plugin's own functions lie. This differs between builds, so it is in no report and no id.
import type { Location } from './finding';
import type { Frame } from './incident';

/** A function's address, or its file and line from a runtime that knows them. */
export type CodeReference = Frame | Location;

export type RegistrationRole =
  'operator' | 'partitioner' | 'strategy' | 'pass' | 'hook' | 'provider';

/** The functions of something that a library registers, the most telling first. */
export interface NamedCode {
  role: RegistrationRole;
  name: string;
  /** What holds it: an operator's domain, or a strategy's partitioner. */
  domain?: string;
  code: CodeReference[];
}
