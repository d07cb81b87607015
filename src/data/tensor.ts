export interface Tensor {
  /** An element type as ONNX names it, such as `float`, `int64` or `string`. */
  type: string;
  /** Empty for a scalar. */
  shape: number[];
  /**
   * Strings, or the elements' bytes as a runtime holds them: little-endian, last index fastest.
   * Elements of less than a byte are packed.
   */
  data: Uint8Array | string[];
}

/** One element in JSON. What a JSON number cannot hold is text: NaN, Infinity, a large integer. */
export type ElementJson = number | string | boolean;

export type NestedValues = ElementJson | NestedValues[];

/**
 * A tensor as the user writes it: values in lists, or a number; text, which is values, a shape such
 * as `3x5` or a file, with `type:` before it if need be; or an object, which can say anything.
 */
export type TensorSpec = NestedValues | { type?: string; shape?: number[]; values?: NestedValues };

/** Two numbers agree if they differ by at most `absolute` plus `relative` times the expected one. */
export interface Tolerance {
  relative: number;
  absolute: number;
}

/** How an output differs from the expected one. */
export type Difference =
  | { in: 'type' | 'shape' }
  /** `wrong` has a 1 for each element that differs, and `worst` is the index of one. */
  | { in: 'values'; count: number; worst: number; wrong: Uint8Array; tolerance: Tolerance };

export const elementCount = (shape: number[]) => shape.reduce((count, size) => count * size, 1);
