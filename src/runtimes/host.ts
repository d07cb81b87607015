// What a runtime decides about loading its plugins, and what the engine lends it for that.
import type { LinkedFile } from '../binary/library-search';
import type { Binary, Import } from '../data/binary';
import type { CheckName } from '../data/check';
import type { Examination, LibraryEvidence, Listing, LoadEvidence } from '../data/library-evidence';
import type { OperatorNode } from '../data/model-check';
import type { Operator } from '../data/operator';
import type { StandIn, Trial } from '../data/probe';
import type { LoadSettings } from '../data/settings';
import type { Runner } from './runner';

/** A library of the real host on this machine. */
export interface HostLibrary extends LinkedFile {
  /** Why this one, to follow its path in a sentence. */
  origin: string;
  release?: string;
  /** Where its process also finds a plugin's dependencies. */
  folder?: string;
}

export type { Examination };

export interface Examined {
  binary: Binary;
  /** The plugin, and then its dependencies. */
  files: LinkedFile[];
  settings: LoadSettings;
  found?: HostLibrary;
}

/** One plugin, ready to be loaded in children. */
export interface PluginLoader {
  binary: Binary;
  /** The plugin, and then its dependencies. */
  files: LinkedFile[];
  settings: LoadSettings;
  standIns: StandIn[];
  /** What `Host.find` found. */
  found?: HostLibrary;
  /** Lists the plugin in a new child, which has a real host only if it is given one. */
  list(options?: { task?: 'details'; host?: HostLibrary; setup?: unknown }): Promise<Listing>;
}

/** What the lifecycle checks of one plugin run, and on which host. */
export interface CheckPlan {
  host?: HostLibrary;
  /** The host in words, to follow "Checked against". */
  hostName?: string;
  /** Why the checks that need a real host cannot run. */
  whyNoHost?: string;
  /** Why a check could not begin, when that is a matter of which host was chosen. */
  whyHostFailed?: (load: LoadEvidence) => string | undefined;
  /** For the `session` check: a model that uses none of the plugin's operators. */
  builtInInput?: unknown;
  /** For a plugin with no `runner`, whose operators Opvet does not run. */
  trials?: Trial[];
}

export interface CheckNeeds {
  host?: true;
  observer?: true;
}

export interface Host {
  /** The function through which the host starts the plugin. */
  entry: string;
  /** The host that a setting names, if any. Throws an InputError if that cannot be used. */
  checkSettings?: (settings: LoadSettings) => HostLibrary | undefined;
  /** Finds a real host from the files alone. They are the plugin and its dependencies. */
  find?: (files: LinkedFile[], settings: LoadSettings) => Promise<HostLibrary | undefined>;
  /** What the plugin imports from its host, and this one does not define. */
  unmetImports?: (plugin: Binary, hostPath: string) => Import[];
  /** Those of some imports that the real host's own dependencies do not define either. */
  stillUnmet?: <Each extends Import>(imports: Each[], found?: HostLibrary) => Each[];
  /** Holds the plugin against the real host, from the files alone. */
  examine?: (examined: Examined) => Examination;
  /** What must stand in for the host's libraries, given the plugin and its dependencies that link them. */
  standIns?: (users: Binary[]) => StandIn[];
  /** What its driver is told in every job. */
  setup?: (settings: LoadSettings, found?: HostLibrary) => unknown;
  /** Lists the plugin, in as many children as that takes. Without this it takes one, with no real host. */
  list?: (loader: PluginLoader) => Promise<Listing>;
  /** Present if its driver learns attributes when a listing's task orders it. */
  attributes?: {
    /** What the driver needs for each of these operators, in order to learn them with a real host. */
    hostInputs: (operators: Operator[]) => Promise<unknown[]>;
    /** Reads their real values from the nodes of a model. */
    nodesIn: (
      model: string,
      operators: Operator[],
      signal?: AbortSignal,
    ) => Promise<OperatorNode[]>;
  };
  /** The lifecycle checks that its driver has. */
  checks: Partial<Record<CheckName, CheckNeeds>>;
  planChecks?: (loader: PluginLoader, listed: LibraryEvidence) => CheckPlan | Promise<CheckPlan>;
  /** Absent where Opvet cannot run operators. It is loaded only when one is run. */
  runner?: () => Promise<Runner>;
  /** What the checks leave untried in this file. */
  checkCaveat?: (binary: Binary) => string | undefined;
}
