// The limits on a tensor's size, which are checked before any memory is taken.
import { InputError } from '../data/input-error';
import { withCommas } from '../data/numbers';
import { elementCount } from '../data/tensor';
import type { Tensor } from '../data/tensor';
import { byteCount } from './elements';
import { describeTensor } from './format';

export const largestTensorBytes = 2 ** 30;
export const mostStrings = 4_000_000;
export const mostDimensions = 64;
export const sizeLimit = `${largestTensorBytes / 2 ** 30} GB`;

export function checkSize(type: string, shape: number[]): void {
  if (shape.length > mostDimensions)
    throw new InputError(`A tensor may have at most ${mostDimensions} dimensions.`);
  const tooLarge = (limit: string) =>
    new InputError(`${describeTensor({ type, shape })} is too large. The limit is ${limit}.`);
  // Beside a 0 the other sizes take no memory, but a runtime still multiplies them.
  if (!Number.isSafeInteger(elementCount(shape.filter((size) => size > 0))))
    throw tooLarge(`${sizeLimit} for a tensor`);
  if (type === 'string' && elementCount(shape) > mostStrings)
    throw tooLarge(`${withCommas(mostStrings)} strings in a tensor`);
  if (byteCount(type, shape) > largestTensorBytes) throw tooLarge(`${sizeLimit} for a tensor`);
}

/** A tensor of zeros, or of empty strings. */
export function allocate(type: string, shape: number[]): Tensor {
  checkSize(type, shape);
  const data =
    type === 'string'
      ? new Array<string>(elementCount(shape)).fill('')
      : new Uint8Array(byteCount(type, shape));
  return { type, shape, data };
}
