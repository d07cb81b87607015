import type { Finding } from './finding';
import type { Dependency } from './links';

export type LibraryKind =
  'ort-custom-ops' | 'ort-provider' | 'mxnet' | 'triton' | 'torch' | 'unknown';

export type LibraryStatus = 'loaded' | 'not-loaded' | 'failed' | 'crashed' | 'timed-out';

export interface Argument {
  /** An element type such as `float`; `any`; or a number that Opvet has no name for. */
  type: string;
  arity: 'required' | 'optional' | 'variadic';
  /** For a variadic argument: the fewest values that it takes. */
  minimum?: number;
  /** For a variadic argument: whether all its values must have one type. */
  homogeneous?: boolean;
}

/** One registered overload of an ONNX Runtime operator. */
export interface OrtOperator {
  name: string;
  domain: string;
  provider: string;
  /** `end` is null when the range is open. */
  opset: { start: number; end: number | null };
  inputs: Argument[];
  outputs: Argument[];
  infersShapes: boolean;
  /** The ONNX Runtime API version that the operator declares. */
  apiVersion: number;
  /** The functions that it leaves NULL, of those that the runtime calls without a test. */
  lacks?: string[];
}

export interface MxnetOperator {
  name: string;
  /** The devices that have a forward function; likewise `backward` and `stateful`. */
  forward: string[];
  backward: string[];
  stateful: string[];
  /** Whether it runs a subgraph that a partitioner cut out. */
  subgraph: boolean;
  /** The registration calls that it omits, of those that an ordinary operator needs. */
  lacks?: string[];
  /** Present when the operator's parser gives its counts without attributes. */
  inputs?: Argument[];
  outputs?: Argument[];
}

export type Operator = OrtOperator | MxnetOperator;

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
}

/** Whether a host may unload the library. */
export interface UnloadAdvice {
  /** `unsafe` means that a lifecycle check saw the library leave something behind. */
  verdict: 'never' | 'unsafe' | 'after-sessions' | 'stays-mapped' | 'unknown';
  /** Whether the file is one that the loader never unmaps. */
  isPinned?: boolean;
  /** A few words, for a row. */
  summary: string;
  /** Whole sentences, the most important first. */
  reasons: string[];
}

export interface Library {
  /** Absolute, with symbolic links resolved. */
  path: string;
  kind: LibraryKind;
  status: LibraryStatus;
  /** The runtime's name for people, with the plugin's ABI number if it has one. */
  runtime?: string;
  /** ONNX Runtime domains in the order of registration, empty ones included. */
  domains: string[];
  operators: Operator[];
  partitioners: Partitioner[];
  passes: Pass[];
  sections: Section[];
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
}

export function isOrtOperator(operator: Operator): operator is OrtOperator {
  return 'domain' in operator;
}
