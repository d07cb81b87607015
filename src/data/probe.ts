// What the engine and its child say to each other. The job arrives as JSON on standard input, and
// the child answers with one JSON record a line.
import type { CheckName } from './check';
import type { MemorySeries } from './incident';
import type { LibraryKind, Operator, Partitioner, Pass, Section } from './library';

/** The child's descriptors beyond the standard three. Plugins print, so records need their own. */
export const journalDescriptor = 3;
/** Never written to: the child ends when the other side closes. */
export const lifelineDescriptor = 4;

/** A library that the child makes up, to bind a plugin's imports without its host. */
export interface StandIn {
  soname: string;
  /** On Windows an import may go by its `ordinal` alone, and then has a name such as `#4`. */
  symbols: { name: string; version?: string; ordinal?: number }[];
}

/** A one-node model with which to exercise an operator. */
export interface Trial {
  /** Its index in the library's listing. */
  operator: number;
  name: string;
  /** These inputs are known to be valid, so they cannot be why it crashes. */
  isValid?: boolean;
  /** In base 64. */
  model: string;
  inputs: { name: string; type: number }[];
  outputs: { name: string; type: number }[];
}

export interface Job {
  kind: LibraryKind;
  /** `details` lists what only a real runtime can tell. */
  task: 'list' | 'details' | 'self-test' | CheckName;
  /** How long the child has. */
  seconds: number;
  path: string;
  entry: string;
  standIns: StandIn[];
  /** Dependencies that the loader would not find by itself, in the order to load them. */
  loadAhead: string[];
  /** A real runtime to register against. */
  runtime?: string;
  /** The release that an imitated host claims to be. */
  hostRelease?: string;
  /** Above this, GetApi returns NULL as a real runtime's does. */
  highestApi?: number;
  backendConfig?: Record<string, string>;
  /** Where files that the plugin writes by a relative path should land. */
  workFolder?: string;
  /** The first optional question to ask; earlier ones were asked by an earlier child. */
  firstQuestion?: number;
  trials?: Trial[];
  /** Whether the library is known to survive being unloaded. */
  mayReload?: boolean;
}

export interface Step {
  /** Completes "The library crashed while ...". */
  doing: string;
  /** Set for an optional question, which a correct plugin need not survive. */
  question?: number;
  /** Set while only the real runtime is running, so that the plugin is not to blame. */
  inRuntime?: boolean;
  /** Set while the plugin registers with a real runtime, which may be too old for it. */
  registers?: boolean;
  /** Set for a last step that is meant to end the process with status 0. */
  endsProcess?: boolean;
}

/** Why there is no listing, when the child lived to say so. */
export type Failure =
  | { cause: 'loader'; text: string }
  | { cause: 'refused'; entry: string; text: string }
  | { cause: 'missing-export'; name: string }
  | { cause: 'unknown-abi'; version: number }
  | { cause: 'bypassed'; entry: string }
  | { cause: 'absurd'; text: string };

/** Something that registration handed over, and that was gone when it returned. */
export type DeadRegistration =
  | { what: 'domain'; domain: string }
  | { what: 'stack-operator'; domain: string; name: string }
  | { what: 'freed-operator'; domain: string; index: number };

export type ProbeRecord =
  | { type: 'step'; step: Step }
  | { type: 'abi'; version: number }
  | { type: 'domain'; name: string }
  | { type: 'unadded-domain'; name: string }
  | { type: 'operator'; operator: Operator }
  | { type: 'counts'; operator: number; inputs: number; outputs: number }
  | { type: 'partitioner'; partitioner: Partitioner }
  | { type: 'pass'; pass: Pass }
  | { type: 'section'; section: Section }
  /** The plugin gave up for want of a host function that Opvet does not have. */
  | { type: 'limited' }
  /** It got by without those that it has asked for so far. */
  | { type: 'tolerated' }
  | { type: 'message'; text: string }
  | { type: 'unsupported'; call: string }
  | { type: 'dead'; dead: DeadRegistration }
  | { type: 'api'; version: number }
  /** What follows is from a second registration. */
  | { type: 'again' }
  | { type: 'trial'; operator: number; refusal?: string; absence?: string }
  | { type: 'load-size'; bytes: number }
  | { type: 'memory'; series: MemorySeries }
  | { type: 'failure'; failure: Failure }
  | { type: 'cannot-check'; reason: string }
  | { type: 'probe-error'; text: string }
  | { type: 'done' };

/** Past these a plugin is taken to be giving garbage. */
export const limits = {
  registrations: 100_000,
  arguments: 4096,
  nameBytes: 4096,
  outputBytes: 16 * 2 ** 20,
  journalBytes: 128 * 2 ** 20,
};
