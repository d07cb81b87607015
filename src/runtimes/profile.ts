import type { Binary } from '../model/binary';
import type { CheckName } from '../model/check';
import type { LibraryKind, UnloadAdvice } from '../model/library';
import type { StandIn } from '../model/probe';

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
  /** How it is loaded, or why it is not. */
  loading: Loading | { refusal: string };
  /** The lifecycle checks that its driver has. */
  checks?: Partial<Record<CheckName, CheckNeeds>>;
}

export interface CheckNeeds {
  runtime?: true;
  observer?: true;
}

export interface Loading {
  /** The function through which the host starts the plugin. */
  entry: string;
  /** What must stand in for the host's libraries, given the plugin and its dependencies that link them. */
  standIns?: (users: Binary[]) => StandIn[];
}
