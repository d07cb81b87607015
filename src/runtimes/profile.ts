import type { Binary } from '../data/binary';
import type { CheckName } from '../data/check';
import type { LibraryKind, OrtOperator, Section, UnloadAdvice } from '../data/library';
import type { StandIn } from '../data/probe';

/** What is known about one kind of plugin without running it. */
export interface Profile {
  kind: LibraryKind;
  /** The runtime's name for people. */
  name: string;
  /** The exports that `recognises` looks at. */
  exports: RegExp;
  recognises(binary: Binary): boolean;
  /** Weaker evidence, which is enough for a file that the user named. */
  admits?(binary: Binary): boolean;
  /** The libraries and the symbols that the host has loaded before it loads the plugin. */
  isHostLibrary?: (soname: string) => boolean;
  hostSymbols?: RegExp;
  unload?: UnloadAdvice;
  /** What the file alone shows of it: a more exact name, and lists for the tree. */
  describe?: (binary: Binary) => { name: string; sections: Section[] };
  /** What is wrong with its exports, each to follow the file's name in a sentence. */
  entryFaults?: (binary: Binary) => string[];
  /** Why this file is not to be loaded. */
  refusal?: (binary: Binary) => string | undefined;
  loading?: Loading;
  /** The lifecycle checks that its driver has. */
  checks?: Partial<Record<CheckName, CheckNeeds>>;
  /** What the checks leave untried in this file. */
  checkCaveat?: (binary: Binary) => string | undefined;
  /** What the checks run, if not the plugin's own operators. */
  trialOperators?: OrtOperator[];
}

export interface CheckNeeds {
  runtime?: true;
  observer?: true;
}

export interface Loading {
  /** The function through which the host starts the plugin. */
  entry: string;
  /** Whether ONNX Runtime is the host, and so is imitated, or only a library that the plugin may link. */
  runtime?: 'imitated' | 'linked';
  /** The first ONNX Runtime API that can host it. */
  oldestApi?: number;
  /** Whether its driver can list more with a real runtime. */
  hasDetails?: boolean;
  /** What must stand in for the host's libraries, given the plugin and its dependencies that link them. */
  standIns?: (users: Binary[]) => StandIn[];
}
