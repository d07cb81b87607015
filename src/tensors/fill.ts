// Made-up values that are the same on every machine.
import { elementCount } from '../data/tensor';
import type { Tensor } from '../data/tensor';
import { allocate } from './allocate';
import { elementType } from './element-types';
import { writerOf } from './storage';

/** Of several lengths, with capitals, spaces, and letters of more than one byte. */
const words = [
  'apple',
  'Blue sky',
  'cat',
  'déjà vu',
  'E',
  'forty two',
  'green tea',
  'Hello, world',
];

/** A number between 0 and 1 that a float holds exactly. The mixing is MurmurHash3's last step. */
function fractionAt(seed: number, index: number): number {
  let bits = Math.imul(index + 1, 0x9e3779b9) ^ Math.imul(seed + 1, 0x632be5ab);
  bits = Math.imul(bits ^ (bits >>> 16), 0x85ebca6b);
  bits = Math.imul(bits ^ (bits >>> 13), 0xc2b2ae35);
  return (((bits ^ (bits >>> 16)) >>> 8) | 1) / 2 ** 24;
}

/** Fractions from 0 to 1; 0 or 1 for integers, which often are indices; or short texts. */
export function filled(type: string, shape: number[], seed: number): Tensor {
  const { name, kind } = elementType(type);
  const tensor = allocate(name, shape);
  const write = writerOf(tensor);
  for (let index = 0, count = elementCount(shape); index < count; index++) {
    const fraction = fractionAt(seed, index);
    if (kind === 'float') write(index, fraction);
    else if (kind === 'string') write(index, words[Math.floor(fraction * words.length)] ?? '');
    else write(index, fraction < 0.5 ? 0 : 1);
  }
  return tensor;
}
