// Made-up inputs for an operator that has no case.
import type { Argument, Operator } from '../../data/operator';
import { elementCount } from '../../data/tensor';
import type { ElementJson, NestedValues, TensorSpec } from '../../data/tensor';

export interface GuessedInput {
  type: string;
  shape: number[];
  /** As a case writes it. */
  spec: TensorSpec;
}

/** One for each input of the node. */
export type Guess = GuessedInput[];

// No vector width divides these sizes, and a kernel that mixes two of them up goes wrong.
const vector = [7];
const matrix = [3, 5];
const square = [5, 5];
const sequences = [3, 5, 7];
const images = [3, 5, 3, 7];
const picture = [1, 3, 5, 7];
const single = [1];
const scalar: number[] = [];

/** The shapes of the inputs, in the order in which they are tried. The last shape is for all the rest. */
const layouts: number[][][] = [
  [matrix],
  [images],
  // Boxes, their scores, and thresholds.
  [[1, 7, 4], [1, 3, 7], single],
  [vector],
  [picture],
  [square],
  [sequences],
  // Data, and then settings.
  [matrix, single],
  [vector, single],
  [matrix, scalar],
  // Data, and then a value for each column or row.
  [matrix, matrix.slice(1)],
  [matrix, matrix.slice(0, 1)],
  [single],
  [scalar],
];

/** Whole numbers stay below this, so that they can serve as indices into a matrix. */
const smallestSize = 3;
const mostVariadic = 64;
const words = ['one', 'Two words', 'three', 'FOUR', 'five, 5', 'six', 'seven'];

const isWhole = (type: string) => type.includes('int');

function elementOf(type: string, shape: number[], index: number, input: number): ElementJson {
  const count = elementCount(shape);
  if (type === 'string')
    return count === 1 && input > 0 ? 'e' : (words[index % words.length] ?? '');
  if (type === 'bool') return (index + input) % 3 === 0;
  if (!isWhole(type)) return count === 1 ? 0.5 : ((((index + input) * 7 + 2) % 15) + 1) / 16;
  if (count === 1) return 1;
  const limit = type === 'int2' ? 2 : smallestSize;
  // Offsets and segment numbers must be in order.
  return shape.length === 1 ? Math.floor((index * limit) / count) : (index + input + 1) % limit;
}

function nested(shape: number[], element: (index: number) => ElementJson, at = 0): NestedValues {
  const [size, ...inner] = shape;
  if (size === undefined) return element(at);
  return Array.from({ length: size }, (_, row) => nested(inner, element, at * size + row));
}

/** Any type but float is named, so that the case means this overload and no other. */
function inputOf(type: string, shape: number[], input: number): GuessedInput {
  const isFilled = shape.length > (isWhole(type) ? 2 : 1);
  if (isFilled)
    return { type, shape, spec: `${type === 'float' ? '' : `${type}:`}${shape.join('x')}` };
  const values = nested(shape, (index) => elementOf(type, shape, index, input));
  return { type, shape, spec: type === 'float' ? values : { type, values } };
}

/** How many values a node gives for an argument. A variadic one gets two, so that its loop turns. */
export const valueCount = ({ arity, minimum = 1 }: Argument) =>
  arity === 'variadic' ? Math.min(Math.max(minimum, 2), mostVariadic) : 1;

/** The likeliest first. There is always one. */
export function guessInputs({ inputs = [] }: Operator): Guess[] {
  const types = inputs.flatMap((argument) =>
    Array<string>(valueCount(argument)).fill(argument.type === 'any' ? 'float' : argument.type),
  );
  const guesses = layouts
    .filter((shapes) => shapes.length <= Math.max(types.length, 2))
    .map((shapes) =>
      types.map((type, input) => inputOf(type, shapes[input] ?? shapes.at(-1) ?? scalar, input)),
    );
  return [...new Map(guesses.map((guess) => [JSON.stringify(guess), guess])).values()];
}
