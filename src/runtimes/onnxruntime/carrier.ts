// A stand-in for an operator, for which a real runtime makes the OrtKernelInfo that its kernel is then lent.
import type { Argument } from '../../data/operator';
import { elementCode } from './abi';

export interface Carrier {
  name: string;
  domain: string;
  /** Element types, by their numbers. */
  inputs: number[];
  outputs: number[];
  /** In base 64. */
  model: string;
}

const mostVariadic = 64;

/** The element type of each value on one side of a node that gives every argument. */
export function elementCodes(list: Argument[]): number[] {
  return list.flatMap(({ type, minimum = 1 }) => {
    const code = elementCode(type === 'any' ? 'float' : type);
    return new Array<number>(Math.min(Math.max(minimum, 1), mostVariadic)).fill(code);
  });
}
