// What the engine and its child say to each other. The job arrives as JSON on standard input, and
// the child answers with one JSON record a line.
import type { AttributeOrder, AttributeRecord } from './attribute-search';
import type { NamedCode } from './code';
import type { MemorySeries } from './incident';
import type { LibraryKind, Partitioner, Pass, Section } from './library';
import type { ListedOperator } from './operator';
import type { RunRecord, RunTask } from './kernel';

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

/** An export of a stand-in, and where it leads. */
export type BoundSymbol = StandIn['symbols'][number] & { address: bigint };

/** One way to run an operator. Its runtime's folders say what `input` is. */
export interface Trial<Input = unknown> {
  /** Its index in the library's listing. */
  operator: number;
  name: string;
  /** The input is known to be valid, so it cannot be why the operator crashes. */
  isValid?: boolean;
  input: Input;
}

/** What to do with a plugin. */
export type Task<Input = unknown> =
  /** Optional steps start at the operator `firstOptional`. An earlier child took those before it. */
  | { task: 'list'; firstOptional?: number; attributes?: AttributeOrder }
  /** Lists what only a real host can tell. */
  | { task: 'details' }
  | RunTask
  | { task: 'load' }
  | { task: 'load-unload' }
  | { task: 'register-twice' }
  /** `input` uses none of the plugin's operators. */
  | { task: 'session'; input: Input }
  | { task: 'worker-thread'; trials: Trial<Input>[] }
  | { task: 'process-exit'; trials: Trial<Input>[] }
  /** `mayReload` if the library is known to survive being unloaded. */
  | { task: 'memory'; trials: Trial<Input>[]; mayReload: boolean };

interface AnyJob {
  /** How long the child has. */
  seconds: number;
  /** Where files that the plugin writes by a relative path should land. */
  workFolder?: string;
}

/** How to load a plugin, whatever the task. */
export interface PluginJob<Setup = unknown> extends AnyJob {
  kind: LibraryKind;
  path: string;
  entry: string;
  standIns: StandIn[];
  /** Dependencies that the loader would not find by itself, in the order to load them. */
  loadAhead: string[];
  /** The library of a real host to register with. */
  host?: string;
  /** The observer is there to tell of a crash. */
  isObserved?: boolean;
  /** What a runtime's folder tells its own driver. */
  setup: Setup;
}

export type Job = (AnyJob & { task: 'self-test' }) | (PluginJob & Task);

export interface Step {
  /** Completes "The library crashed while ...". */
  doing: string;
  /** Set for a step that a correct plugin need not survive: the index of the operator that it is about. */
  optionalFor?: number;
  /** Set while only the real host is running, so that the plugin is not to blame. */
  inHost?: boolean;
  /** Set while the plugin registers with a real host, which may be too old for it. */
  registers?: boolean;
  /** Set for a last step that is meant to end the process with status 0. */
  endsProcess?: boolean;
}

/** Why there is no listing, when the child lived to say so. */
export type Failure =
  | { cause: 'loader'; text: string }
  | { cause: 'refused'; entry: string; text: string }
  | { cause: 'no-session'; text: string }
  | { cause: 'missing-export'; name: string }
  | { cause: 'unknown-abi'; version: number }
  | { cause: 'bypassed'; entry: string }
  | { cause: 'absurd'; text: string }
  /** By the driver's `details`, which its runtime's own rules read. */
  | { cause: 'explained' };

/** An error from a hook, after which its host goes on. */
export interface IgnoredError {
  entry: string;
  text: string;
}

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
  | { type: 'operator'; operator: ListedOperator }
  | { type: 'counts'; operator: number; inputs: number; outputs: number }
  | { type: 'partitioner'; partitioner: Partitioner }
  | { type: 'pass'; pass: Pass }
  | { type: 'section'; section: Section }
  /** Evidence that only the driver's own runtime can read. */
  | { type: 'details'; details: unknown }
  | { type: 'code'; named: NamedCode }
  /** The plugin gave up because it needs a host function that Opvet does not have. */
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
  | RunRecord
  | AttributeRecord
  | { type: 'load-size'; bytes: number }
  | { type: 'memory'; series: MemorySeries }
  | ({ type: 'ignored-error' } & IgnoredError)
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
