import type { Tolerance } from '../../data/tensor';

/** What `opvet run` is asked. With no operator and no model, it runs cases. */
export interface RunAsk {
  operator?: string;
  /** A file, or a folder in ONNX's test layout. */
  model?: string;
  /** None means those of the project. */
  casesFiles: string[];
  /** None means all. */
  caseNames: string[];
  /** These three are text, as it was typed. */
  attributes: Record<string, string>;
  inputs: string[];
  expect: string[];
  outputs?: number;
  tolerance: Partial<Tolerance>;
}
