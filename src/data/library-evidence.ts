import type { Binary, Linkage, Reading } from './binary';
import type { Site } from './incident';
import type { Library } from './library';
import type { ChosenHost, LinkEvidence } from './links';
import type { DeadRegistration, Failure, IgnoredError, StandIn, Step } from './probe';
import type { StepReport } from './sanitizer';

/** How a child ended. */
export type Ending =
  | { by: 'finishing' }
  | { by: 'signal'; signal: string }
  | { by: 'exit'; code: number }
  | { by: 'deadline'; seconds: number }
  | { by: 'flood'; of: 'output' | 'journal' };

/** A crash as the child itself saw it. */
export interface LoadCrash {
  site: Site;
  isOnNull: boolean;
  /** How far to trust its lines. */
  caveat?: string;
}

/** What happened when a library was loaded, apart from the listing itself. */
export interface LoadEvidence {
  ending: Ending;
  /** The last step that began. */
  step: Step;
  failure?: Failure;
  ignoredErrors: IgnoredError[];
  /** Host functions that the plugin called and that were not there to call. */
  unsupported: string[];
  dead: DeadRegistration[];
  /** Domains that were filled and never added to the session options. */
  unaddedDomains: string[];
  /** The highest version of the host's API that the plugin asked for. */
  apiVersion?: number;
  /** Set to that version when it is above the chosen host's, and the plugin cannot do with less. */
  insistsOnApi?: number;
  /** The ABI number that the plugin states. */
  abi?: number;
  /** Whether registration needed the real host. */
  usedHost?: boolean;
  /** Present when the library was registered a second time, with the operators that were then missing. */
  again?: { missing: string[] };
  /** What the driver saw for its runtime's own rules. */
  details: unknown[];
  crash?: LoadCrash;
  /** Where the observer saw it crash, in a child that had one. */
  crashedAt?: Site;
  sanitized?: StepReport[];
}

export interface Listing {
  library: Library;
  load: LoadEvidence;
}

/** What a runtime has read from a plugin's files and its host's. */
export interface Examination {
  /** For its own rules. */
  details?: unknown;
  /** `unloadable` if a load would fail, and `not-tried` if the notes say why there is none. */
  outlook?: 'unloadable' | 'not-tried';
  notes: string[];
  /** In place of the host's usual ones. */
  standIns?: StandIn[];
}

export interface LibraryEvidence {
  library: Library;
  file: Reading<Binary>;
  /** The machine that Opvet runs on. */
  machine: Pick<Linkage, 'format' | 'architecture'>;
  /** The absolute path as the user spelled it, which is how other evidence names the file. */
  spelling: string;
  links?: LinkEvidence;
  host?: ChosenHost;
  examination?: Examination;
  /** The entry point that the user named. */
  entry?: string;
  /** It has no export of its own, as after -fvisibility=hidden with nothing marked. */
  exportsNothing: boolean;
  /** Absent when the library was only read. */
  load?: LoadEvidence;
}
