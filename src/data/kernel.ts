// What a child is asked to run, and what it saw of the kernel.
import type { Frame, Site } from './incident';
import type { Ending } from './library-evidence';
import type { ElementJson, Tensor } from './tensor';

export type TensorLayout = Omit<Tensor, 'data'>;

/** A tensor on its way to or from a child. The file has its bytes, or its strings as JSON. */
export interface StoredTensor extends TensorLayout {
  file: string;
}

/** In the order in which they are done. `run` is the plain run, which gives the outputs. */
export type KernelCheck = 'run' | 'time' | 'bounds' | 'state' | 'race';

/** Where to go on with an order whose child ended. */
export interface Resumption {
  guess: number;
  /** Set once that guess has had its own checks: how many of the awkward sizes are done. */
  sizesDone?: number;
  /** Set after a fault that came from how a fenced tensor was aligned. */
  needsAlignment?: boolean;
}

/** One request, for the child. Its runtime's folders say what `subject` is. */
export interface RunOrder<Subject = unknown> extends Resumption {
  request: number;
  subject: Subject;
  /** The inputs to try in turn. null leaves one out. */
  guesses: (StoredTensor | null)[][];
  /** Whether the sizes of the inputs may be changed. */
  mayResize: boolean;
  /** Whether to stop after the plain run. */
  isPlain?: boolean;
}

export interface RunTask<Subject = unknown> {
  task: 'run';
  orders: RunOrder<Subject>[];
  /** For the files of outputs. */
  folder: string;
  /** More libraries to register, for a model that needs them. */
  otherLibraries: { path: string; entry: string }[];
  /** Under a debugger: do the plain run alone, and tell it where the kernel starts. */
  isDebugged?: boolean;
}

/** What native code is about to be asked. The records after it are about it. */
export interface Stage {
  request: number;
  guess: number;
  check: KernelCheck;
  doing: 'create' | 'run' | 'release';
  /** Set while the inputs have an awkward size: its number, and their shapes. */
  resized?: { size: number; shapes: (number[] | null)[] };
  /** Set while the inputs have other values than those given. */
  hasOtherValues?: boolean;
  /** Set too if those are the given ones, with every second one negated. */
  hasNegatives?: boolean;
  /** The child's deadline starts again, with this long. */
  seconds: number;
}

export interface TensorPlace {
  role: 'input' | 'output';
  index: number;
}

export interface OutputLayout {
  name: string;
  /** Absent if it is no tensor. */
  layout?: TensorLayout;
}

/** How the results of runs on the same inputs differ. */
export type StatePattern =
  /** After a run on other inputs. */
  | 'earlier-inputs'
  /** In one direction, only after the first run, or in a short cycle. */
  | 'earlier-runs'
  /** In a way that a seeded generator, or chance, could also explain. */
  | 'unclear';

/** In place of an element, where what changed is how many there are. */
export const countOfElements = -1;

export interface ChangedElement {
  output: number;
  element: number;
  values: [ElementJson, ElementJson];
}

/** Something that a kernel did. `offset` is in bytes, or in strings, from the tensor's start, and may lie outside it. */
export type Sighting = { frames?: Frame[] } & (
  | { kind: 'touch'; tensor: TensorPlace; offset: number; isWrite: boolean; isStale?: boolean }
  /** A write past a block of the kernel's own, of `size` bytes. The frames are those that allocated it. */
  | { kind: 'overrun'; size: number; offset: number }
  | { kind: 'unmade'; output: number; mayBeOptional: boolean }
  | { kind: 'misshapen'; output: number; inferred: number[] }
  | { kind: 'unwritten'; output: number; count: number; element: number; maskFile?: string }
  | ({ kind: 'reads-output' } & ChangedElement)
  | ({ kind: 'state'; pattern: StatePattern } & ChangedElement)
  | ({ kind: 'race' } & ChangedElement)
  /** An exception left the plugin, and the runtime caught it. */
  | { kind: 'exception'; text: string }
  /** It refused inputs that it had taken. */
  | { kind: 'later-refusal'; text: string }
);

/** A signal that ends the child, or the one that comes just before its deadline. */
export interface KernelSignal {
  cause: 'null' | 'alignment' | 'stall' | 'other';
  inShapeInference: boolean;
  frames: Frame[];
}

export type RunRecord =
  | { type: 'run-stage'; stage: Stage }
  /** `thrownAt` is set if the refusal was an exception that left the plugin. */
  | { type: 'run-refused'; text: string; doing: Stage['doing']; thrownAt?: Frame[] }
  | { type: 'run-outputs'; outputs: (OutputLayout & { file?: string })[] }
  | { type: 'run-time'; microseconds: number }
  | { type: 'run-seen'; sighting: Sighting }
  | { type: 'run-signal'; signal: KernelSignal }
  /** A whole sentence on what was not checked. */
  | { type: 'run-gap'; text: string }
  | { type: 'run-end' };

/** The one gap that most operators of a text library share. */
export const gapOfStrings = 'Strings are not checked for bounds or for unwritten elements.';

/** The child prints this before each stage, so that what a kernel prints can be told apart. */
export const outputDivider = '\0opvet\0';

/** The child ended. */
export interface Mishap {
  kind: 'ending';
  ending: Ending;
  signal?: KernelSignal;
  /** What was printed in the last stage. */
  output: string;
}

/** The run in which something happened. */
export interface Circumstances {
  library: string;
  /** An operator with its domain, or a model's file name. */
  subject: string;
  isModel: boolean;
  stage: Stage;
  inputs: ((TensorLayout & { name?: string }) | undefined)[];
  /** Whether Opvet made up any of the request. The stage tells what it changed after that. */
  isGuessed: boolean;
  /** Whether the operator ran on a later guess. */
  ranOnLaterGuess: boolean;
  /** The one that repeats it. */
  command: string;
}

/** One thing for the rules to judge. */
export interface KernelEvidence extends Circumstances {
  event: Sighting | Mishap;
  site: Site;
  outputs: OutputLayout[];
  /** It came after other runs in the same process, and not again in a new one. */
  cameOnlyAfterOthers?: boolean;
}
