import type { NamedCode, RegistrationRole } from './code';
import type { Finding, Location } from './finding';
import type { ChosenHost, Dependency } from './links';
import type { Operator } from './operator';

/** A kind of plugin, such as `ort-custom-ops`, or `unknown`. Later releases add kinds. */
export type LibraryKind = string;

export const unknownKind: LibraryKind = 'unknown';

export type LibraryStatus = 'loaded' | 'not-loaded' | 'failed' | 'crashed' | 'timed-out';

export interface Partitioner {
  name: string;
  /** `operator` is the subgraph operator that runs what the strategy selects. */
  strategies: { name: string; operator?: string; selects: boolean }[];
}

export interface Pass {
  name: string;
}

/** A list of what a plugin has besides operators, such as a backend's hooks. */
export interface Section {
  title: string;
  items: { name: string; detail?: string }[];
  /** What its items are, if the plugin's source defines them. @hidden */
  role?: RegistrationRole;
  /** Set for a list that is seldom read. Only its items with a detail are shown unasked. @hidden */
  isFolded?: boolean;
}

/** Whether a host may unload the library. */
export interface UnloadAdvice {
  /** `unsafe` means that a lifecycle check saw the library leave something behind. */
  verdict: 'never' | 'unsafe' | 'after-sessions' | 'stays-mapped' | 'unknown';
  /** Whether the file is one that the loader never unmaps. */
  isPinned?: boolean;
  /** A sentence, if its host never closes it. */
  keptByHost?: string;
  /** A few words, for a row. */
  summary: string;
  /** Whole sentences, the most important first. */
  reasons: string[];
}

/** The oldest release of something that a library needs in its process. */
export interface OldestHost {
  /** Such as `ONNX Runtime`, `Triton`, `glibc` or `libstdc++`. */
  name: string;
  /** Numbers with dots between them. */
  version: string;
  /** Another name of that release, such as `GCC 11` or `backend API 1.16`. */
  alias?: string;
  /** What makes it so, such as `it asks for API 16`. */
  cause: string;
}

export const hostText = ({ name, version, alias }: OldestHost) =>
  `${name} ${version}${alias ? ` (${alias})` : ''}`;

export interface Library {
  /** Absolute, with symbolic links resolved. */
  path: string;
  kind: LibraryKind;
  status: LibraryStatus;
  /** The runtime's name for people, with the plugin's ABI number if it has one. */
  runtime?: string;
  /** Its operators' domains in the order of registration, empty ones included. */
  domains: string[];
  operators: Operator[];
  partitioners: Partitioner[];
  passes: Pass[];
  sections: Section[];
  /** For all that it registers but operators, which have their own. @hidden */
  code?: NamedCode[];
  /** The GPUs that it was compiled for: `sm_80` for machine code, `compute_86` for PTX. Absent for none. */
  gpuArchitectures?: string[];
  /** What could not be learnt is left out. Absent for a library that was only discovered. */
  oldestHosts?: OldestHost[];
  /** The host whose oldest release could not be learnt. A note says why. */
  unknownOldestHost?: string;
  /** The real host that was found for it. @hidden */
  host?: ChosenHost;
  /** The namespaces that it defines, where only one library of a process may. */
  claims?: { name: string; location: Location }[];
  /** Absent for a library that was only discovered. */
  dependencies?: Dependency[];
  /** Absent when the file is not a plugin. */
  unload?: UnloadAdvice;
  /** What Opvet chose while loading, and what it could not ask. */
  notes: string[];
  /** What the library reported through its runtime's message API. */
  messages: string[];
  /** The end of what the library printed. */
  output?: string;
}

export interface Inspection {
  library: Library;
  findings: Finding[];
  /** The other files that it depends on, or would if they were there. */
  inputs?: string[];
  /** It would be listed in a real host, and none was found. */
  lacksHost?: boolean;
}
