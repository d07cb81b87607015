// Matches the tensors that the user gives with a model's inputs and outputs.
import { InputError } from '../../data/input-error';
import type { Tensor } from '../../data/tensor';
import type { ModelValue } from '../../onnx/model-signature';
import { elementTypes } from '../../tensors/element-types';
import { tensorOf } from '../../tensors/spec';
import { fileKind } from '../files/file-kind';
import { listOf, suggestion } from './nearest-name';
import { about, counted } from './overloads';

export type Texts = Map<ModelValue, string>;

/** A model's names may hold any character, so they are looked for first. */
function split(text: string, values: ModelValue[], noun: string): [ModelValue | undefined, string] {
  const [value] = values
    .filter(({ name }) => text.startsWith(`${name}=`))
    .sort((one, other) => other.name.length - one.name.length);
  if (value) return [value, text.slice(value.name.length + 1)];
  const name = /^([^=["{]+)=/.exec(text)?.[1];
  if (name === undefined || fileKind(text)) return [undefined, text];
  const names = values.map((each) => each.name);
  throw new InputError(`The model has no ${noun} ${name}. ${suggestion(name, names, 'It has')}`);
}

/** Each text is `[NAME=]TENSOR`. Those with no name take the places that are left, in order. */
export function assign(texts: string[], values: ModelValue[], noun: 'input' | 'output'): Texts {
  const parts = texts.map((text) => split(text, values, noun));
  const assigned: Texts = new Map();
  for (const [value, text] of parts) {
    if (!value) continue;
    if (assigned.has(value)) throw new InputError(`The ${noun} ${value.name} is given twice.`);
    assigned.set(value, text);
  }
  const free = values.filter((value) => !assigned.has(value)).sort(neededFirst);
  for (const [, text] of parts.filter(([value]) => !value)) {
    const value = free.shift();
    if (!value) {
      const names = listOf(values.map(({ name }) => name));
      throw new InputError(
        `The model has ${counted(values.length, noun)} (${names}), and ${texts.length} are given.`,
      );
    }
    assigned.set(value, text);
  }
  return assigned;
}

export const neededFirst = (one: ModelValue, other: ModelValue) =>
  Number(one.hasDefault) - Number(other.hasDefault);

export function elementTypeOf({ name, type }: ModelValue): string {
  const known = elementTypes.find(({ code }) => code === type)?.name;
  if (known !== undefined) return known;
  throw new InputError(
    `Opvet cannot use the model's "${name}". It takes only tensors, and not those of complex numbers.`,
  );
}

const shapeText = (shape: (number | undefined)[]) =>
  `[${shape.map((size) => size ?? '?').join(', ')}]`;

export function readInput(value: ModelValue, text: string, folder: string, seed: number): Tensor {
  const type = elementTypeOf(value);
  const subject = `The model's input ${value.name}`;
  const tensor = about(subject, () => tensorOf(text, { folder, types: [type], seed }));
  const { shape = tensor.shape } = value;
  const fits =
    shape.length === tensor.shape.length &&
    tensor.shape.every((size, axis) => (shape[axis] ?? size) === size);
  if (fits) return tensor;
  throw new InputError(
    `${subject} must have the shape ${shapeText(shape)}, not ${shapeText(tensor.shape)}.`,
  );
}
