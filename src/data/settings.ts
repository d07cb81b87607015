import type { RuleId, Severity } from './finding';

/** A severity for each rule whose own is not wanted. */
export type RuleSettings = Partial<Record<RuleId, Severity | 'off'>>;

/** The real hosts that the user has named. */
interface HostSettings {
  /** A libonnxruntime, or a folder that has one. */
  runtime?: string;
  /** A Python environment, a `torch` package or a libtorch folder. */
  torch?: string;
}
export type HostSetting = keyof HostSettings;

/** How libraries are loaded. Paths are absolute. */
export interface LoadSettings extends HostSettings {
  /** The Python that the editor's Python extension has chosen. */
  python?: string;
  /** The Node in which to load libraries. */
  node?: string;
  /** More folders in which to find a library's dependencies. */
  searchPaths?: string[];
  /** Variables to add to the child's environment. */
  environment?: Record<string, string>;
  timeoutSeconds?: number;
  /** The function that registers ONNX Runtime operators, when it is not RegisterCustomOps. */
  entry?: string;
  /** What a Triton server would be given with --backend-config. */
  backendConfig?: Record<string, string>;
  /** The backend API version of the user's Triton server, such as `1.19`. */
  tritonApi?: string;
  /** Project folders, in which to look for a runtime when none is named. */
  folders?: string[];
  flags?: LoadFlags;
}

/** What the command line set. A command that Opvet suggests needs only this, as opvet.json has the rest. */
export interface LoadFlags extends Pick<
  LoadSettings,
  'runtime' | 'searchPaths' | 'entry' | 'timeoutSeconds'
> {
  /** A file, or false for none. */
  config?: string | false;
}

/** A glob, and the folder that it starts at. That folder's name may hold glob characters. */
export interface RootedGlob {
  base: string;
  pattern: string;
}

/** Files to leave out. A bare glob starts at whichever folder is being searched. */
export type Exclusion = string | RootedGlob;

export const tritonApiForm = /^1\.\d{1,2}$/;

export const defaultTimeoutSeconds = 30;

/** A timeout in milliseconds, and no more than a timer can wait: a longer one would fire at once. */
export const timerDelay = (seconds: number) => Math.min(seconds * 1000, 2 ** 31 - 1);
