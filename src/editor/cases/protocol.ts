// The messages between the extension and the result's page.
import type { Severity } from '../../data/finding';
import type { RunStatus } from '../../data/run';
import type { Tensor } from '../../data/tensor';

/** One tensor on the page. */
export interface TensorView {
  title: string;
  /** Its type and shape, then how it compares. */
  summary: string;
  /** Why there is nothing to draw, when `tensor` is absent. */
  note?: string;
  tensor?: Tensor;
  /** Of the same type and shape. */
  expected?: Tensor;
  /** These have a 1 for each such element. */
  wrong?: Uint8Array;
  unwritten?: Uint8Array;
  /** The element to start at. */
  start?: number;
}

export interface FindingView {
  rule: string;
  severity: Severity;
  message: string;
  /** The one that repeats it in a terminal. */
  command?: string;
  /** Such as `ops.c:12`. */
  place?: string;
  /** The end of what the plugin printed. */
  output?: string[];
}

export interface ResultView {
  /** The same for each run of one case. */
  id: string;
  name: string;
  status: RunStatus;
  facts: string[];
  reason?: string;
  findings: FindingView[];
  tensors: TensorView[];
  /** Why the outputs cannot become the expected ones. */
  cannotAccept?: string;
}

export type ToPage =
  | { type: 'result'; result: ResultView }
  /** Says that what is shown is not the latest. */
  | { type: 'notice'; text: string };

export type FromPage =
  /** `ready` is sent each time that the page loads. */
  | { type: 'ready' | 'run' | 'debug' | 'accept' | 'edit' }
  /** `finding` is a place in `findings`. */
  | { type: 'open' | 'explain'; finding: number };
