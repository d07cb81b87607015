import type { Binary, Linkage, Reading } from './binary';
import type { Site } from './incident';
import type { Library } from './library';
import type { ChosenRuntime, LinkEvidence } from './links';
import type { DeadRegistration, Failure, Step } from './probe';

/** How a child ended. */
export type Ending =
  | { by: 'finishing' }
  | { by: 'signal'; signal: string }
  | { by: 'exit'; code: number }
  | { by: 'deadline'; seconds: number }
  | { by: 'flood'; of: 'output' | 'journal' };

/** What happened when a library was loaded, apart from the listing itself. */
export interface LoadEvidence {
  ending: Ending;
  /** The last step that began. */
  step: Step;
  failure?: Failure;
  /** Host functions that the plugin called and that were not there to call. */
  unsupported: string[];
  dead: DeadRegistration[];
  /** Domains that were filled and never added to the session options. */
  unaddedDomains: string[];
  /** The highest ONNX Runtime API version that the plugin asked for. */
  apiVersion?: number;
  /** Set to that version when it is above the chosen runtime's, and the plugin cannot do with less. */
  insistsOnApi?: number;
  /** The MXNet extension ABI. */
  abi?: number;
  /** The real runtime that registration needed. */
  runtime?: string;
  /** Present when the library was registered a second time, with the operators that were then missing. */
  again?: { missing: string[] };
  crashedAt?: Site;
}

export interface LibraryEvidence {
  library: Library;
  file: Reading<Binary>;
  /** The machine that Opvet runs on. */
  host: Pick<Linkage, 'format' | 'architecture'>;
  /** The absolute path as the user spelled it, which is how other evidence names the file. */
  spelling: string;
  links?: LinkEvidence;
  runtime?: ChosenRuntime;
  /** The entry point that the user named. */
  entry?: string;
  /** It has no export of its own, as after -fvisibility=hidden with nothing marked. */
  exportsNothing: boolean;
  /** Absent when the library was only read. */
  load?: LoadEvidence;
}
