// Turns the values that a user wrote into a tensor, and refuses those that its type cannot hold.
import { InputError } from '../data/input-error';
import { elementCount } from '../data/tensor';
import type { Tensor } from '../data/tensor';
import { allocate, mostDimensions } from './allocate';
import { elementType, integerRange } from './element-types';
import type { ElementType } from './element-types';
import { positionOf } from './elements';
import { formatShape, quoted } from './format';
import { readerOf, rounderOf, writerOf } from './storage';
import type { Element } from './storage';

export interface FlatValues {
  shape: number[];
  values: Element[];
}

const isElement = (value: unknown): value is Element =>
  ['number', 'bigint', 'boolean', 'string'].includes(typeof value);

const itemAt = (position: number[]) =>
  position.length === 0 ? 'the value' : `the item at ${formatShape(position)}`;

/** The first item of each list sets the shape, and all the others must fit it. */
export function flatten(nested: unknown): FlatValues {
  const shape: number[] = [];
  for (let list = nested; Array.isArray(list); list = list[0] as unknown)
    if (shape.push(list.length) > mostDimensions)
      throw new InputError(`A tensor may have at most ${mostDimensions} dimensions.`);
  const values: Element[] = [];
  const position: number[] = [];
  const sort = (length?: number) => (length === undefined ? 'one value' : `a list of ${length}`);

  function visit(item: unknown): void {
    const length = Array.isArray(item) ? item.length : undefined;
    if (length === undefined && !isElement(item))
      throw new InputError(
        `A tensor holds numbers, text, true or false, but ${itemAt(position)} is ${item === null ? 'null' : 'an object'}.`,
      );
    if (length !== shape[position.length])
      throw new InputError(
        `The values are ragged: ${itemAt(position)} is ${sort(length)}, but ${itemAt(position.map(() => 0))} is ${sort(shape[position.length])}.`,
      );
    if (isElement(item)) values.push(item);
    else
      for (const [index, each] of (item as unknown[]).entries()) {
        position.push(index);
        visit(each);
        position.pop();
      }
  }
  visit(nested);
  return { shape, values };
}

/** The number that JSON has to write as text: NaN, an infinity, or a large integer. */
export function numberInText(text: string): number | bigint | undefined {
  if (/^nan$/i.test(text)) return NaN;
  if (/^[-+]?inf(inity)?$/i.test(text)) return text.startsWith('-') ? -Infinity : Infinity;
  const isLarge = /^-?\d{16,308}$/.test(text) && !Number.isSafeInteger(Number(text));
  return isLarge ? BigInt(text) : undefined;
}

/** Gives the element to store, or what is wrong with the value. */
function checkerOf(type: ElementType): (value: Element) => Element | { fault: string } {
  const { name, kind } = type;
  if (kind === 'string')
    return (value) => (typeof value === 'string' ? value : { fault: 'is not text in quotes' });
  if (kind === 'bool')
    return (value) =>
      typeof value !== 'string' && [0, 1].includes(Number(value))
        ? value
        : { fault: 'is not true or false' };
  const round = rounderOf(name);
  const [least, greatest] = integerRange(type);
  const range = kind === 'float' ? '' : `, which is ${least} to ${greatest}`;
  const outOfRange = { fault: `is out of the range of ${name}${range}` };
  return (given) => {
    const value = typeof given === 'string' ? numberInText(given) : given;
    if (value === undefined && Math.abs(Number(given)) === Infinity) return outOfRange;
    if (value === undefined || typeof value === 'boolean')
      return { fault: `is not a number, as ${name} needs` };
    if (kind === 'float') return round(Number(value)) ?? outOfRange;
    if (typeof value === 'number' && !Number.isInteger(value))
      return { fault: `is not a whole number, as ${name} needs` };
    if (value < least || value > greatest) return outOfRange;
    // A number such as 1.23456789e18 was rounded as it was read.
    const isRounded = !Number.isSafeInteger(value) && String(BigInt(value)) !== String(value);
    return isRounded ? { fault: 'is not exact. Write it with all its digits' } : value;
  };
}

export function tensorFrom(type: string, shape: number[], at: (index: number) => Element): Tensor {
  const tensor = allocate(type, shape);
  const [check, write] = [checkerOf(elementType(type)), writerOf(tensor)];
  for (let index = 0, count = elementCount(shape); index < count; index++) {
    const value = at(index);
    const checked = check(value);
    if (typeof checked === 'object') {
      const isText = typeof value === 'string' && numberInText(value) === undefined;
      const where = shape.length > 0 ? ` at ${formatShape(positionOf(shape, index))}` : '';
      throw new InputError(
        `The value ${isText ? quoted(value) : String(value)}${where} ${checked.fault}.`,
      );
    }
    write(index, checked);
  }
  return tensor;
}

/** The same values in another type. A fraction is rounded, but never to an integer. */
export function converted(tensor: Tensor, type: string): Tensor {
  if (tensor.type === type) return tensor;
  const read = readerOf(tensor);
  return tensorFrom(type, tensor.shape, tensor.type === 'bool' ? (at) => Number(read(at)) : read);
}
