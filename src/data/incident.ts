// What the ledger saw happen in a run. Whether it matters is for the rules to say.
import type { Gap, HoldKind } from './event';
import type { Location } from './finding';
import type { CrashedChild } from './process';
import type { EnvSetting } from './source-facts';

export interface Frame {
  module: string;
  /** The address as the module's file has it. */
  offset: number;
}

/** A frame in the user's own code. Without debug information its location is the module. */
export interface Place extends Frame {
  function?: string;
  location: Location;
}

/** Where something happened. One object stands for every occurrence of a call stack. */
export interface Site {
  frames: Frame[];
  /** The user's own frames, innermost first, once the engine has looked them up. */
  places: Place[];
}

export interface Crash {
  signal: string;
  site: Site;
}

export interface EnvCall {
  site: Site;
  times: number;
}

export const totalOf = (calls: EnvCall[]) => calls.reduce((sum, { times }) => sum + times, 0);

/** The creates and releases since the Env last did not exist. */
export interface EnvHistory {
  creates: EnvCall[];
  releases: EnvCall[];
}

export type Holder = 'session' | 'options' | 'env' | 'process';

export interface Dangling {
  kind: 'dangling';
  library: string;
  closedAt: Site;
  /** The library that it is a dependency of, and that was really closed. */
  broughtBy?: string;
  holder: Holder;
  holds: HoldKind;
  givenAt: Site;
  env?: EnvHistory;
  /** For a signal handler, its signal. */
  signal?: string;
  /** For a thread key, which threads have a value that the destructor would be called with. */
  valueIn?: 'worker' | 'main' | 'none';
  /** The library was closed, and only stayed mapped by luck. */
  isMasked?: boolean;
  /** The file is marked NODELETE. The engine adds it. */
  isNoDelete?: boolean;
  /** It was the probe, playing the host, that asked for the pointer. The engine adds it. */
  wasGivenToProbe?: boolean;
  /** Where options were used again after the library was gone. */
  usedAt?: Site;
}

/** A provider library that is shut down while the process exits. */
export interface LateProvider {
  library: string;
  registeredAt?: Site;
  /** The exit had passed the point at which statics made with its loading are destroyed. */
  isPastStatics: boolean;
  /** It registers static destructors or exit callbacks. The engine adds it. */
  hasStatics?: boolean;
}

export const hasLostStatics = ({ isPastStatics, hasStatics }: LateProvider) =>
  isPastStatics && hasStatics === true;

type Body =
  | Dangling
  | {
      kind: 'env-left';
      env: EnvHistory;
      /** The create that most likely has no release. */
      surplus: Site;
      runtime: string;
      /** Provider libraries that were still loaded. */
      providers: string[];
      /** Whether it holds a logger, an allocator or thread hooks. */
      hasCallbacks: boolean;
    }
  | {
      kind: 'env-ignored';
      first: Site;
      later: Site;
      settings: EnvSetting[];
      /** The keys of the config entries that are lost. */
      keys: string[];
      /** Whether the first create gave a logger, which then stays in use. */
      keepsLogger: boolean;
    }
  | {
      kind: 'env-missing';
      site: Site;
      /** What the call was given. With none, it wanted the Env's default logger. */
      given?: 'null' | 'released';
      lastRelease?: Site;
    }
  | { kind: 'logger-data-freed'; freedAt: Site; givenAt: Site; env: EnvHistory }
  | {
      kind: 'late-shutdown';
      site: Site;
      by: 'release' | 'unregister';
      providers: LateProvider[];
    }
  | { kind: 'env-over-released'; site: Site; lastRelease?: Site }
  | { kind: 'env-under-session'; site: Site; sessionAt: Site }
  | { kind: 'dead-domain'; releasedAt: Site; usedAt: Site }
  | {
      kind: 'local-outlived';
      library: string;
      site: Site;
      unloaded?: { library: string; closedAt: Site };
    }
  | {
      kind: 'still-mapped';
      library: string;
      closedAt: Site;
      /** A thread_local whose destructor had not run. */
      localAt?: Site;
      /** What in the file keeps it mapped, and where that is written. The engine adds it. */
      pin?: { cause: string; cure: string; site?: Site };
      /** It belongs to the system or the runtime. The engine adds it. */
      isForeign?: boolean;
      /** Where it was opened again after the file had changed. */
      reopenedAt?: Site;
    }
  | {
      kind: 'crash';
      crash: Crash;
      child?: CrashedChild;
      unloaded?: { library: string; closedAt: Site };
    }
  | { kind: 'unused-runtime'; program: string; library: string };

export type Incident = Body & {
  /** Milliseconds into the run, at its first occurrence. */
  time: number;
  /** The bar of the timeline that it belongs on. */
  bar?: number;
  /** The crash that it led to. */
  crash?: Crash;
};

export type IncidentOf<Kind extends Incident['kind']> = Extract<Incident, { kind: Kind }>;

/** How much the heap grew in each of a series of equal cycles. */
export interface MemorySeries {
  cycle: 'run' | 'session' | 'registration' | 'reload';
  /** Whose runs or sessions they were, by its index. */
  operator?: number;
  /** How many there were. */
  cycles: number;
  /** The whole heap's, in bytes, for each of the last cycles. */
  growth: number[];
  /** What the plugin's own calls kept, in bytes a cycle, over each round. Rounds double. Empty without the observer. */
  rounds: number[];
  /** The call stacks that kept most in the last round, in bytes a cycle. */
  origins: Origin[];
}

export interface Origin {
  site: Site;
  bytes: number;
  /** For runs: whether what it had gained was freed with the session. */
  isFreedAtEnd: boolean;
}

/** Why a run may hold more than was seen. */
export type Blindness =
  Gap | 'lost-events' | 'python' | 'cut-short' | 'still-running' | 'many-incidents';
