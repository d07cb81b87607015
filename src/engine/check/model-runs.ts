// Runs from the nodes of models: their real attributes, constants and shapes, and made-up values.
import { InputError } from '../../data/input-error';
import type { NodeInput, OperatorNode } from '../../data/model-check';
import type { Operator } from '../../data/operator';
import type { Inputs } from '../../data/run';
import { elementCount } from '../../data/tensor';
import type { Tensor } from '../../data/tensor';
import { allocate } from '../../tensors/allocate';
import { elementType } from '../../tensors/element-types';
import { filled } from '../../tensors/fill';
import { describeTensor } from '../../tensors/format';
import type { Load } from '../load/load-library';
import { operatorNodes } from '../model/operator-nodes';
import { guessInputs } from '../run/guess';
import { parameterAt } from '../run/overloads';
import { repeatOf } from '../run/repeat';
import type { OperatorRequest } from '../run/request';
import { inputTexts, madeUpRun } from './planned-runs';
import type { PlannedRun } from './planned-runs';

const mostNodes = 8;
const mostElements = 2 ** 24;
/** For the sizes that the model leaves free. All get the same one, so that they agree. */
const freeSizes = [3, 1];

interface Filling {
  freeSize: number;
  /** For an input whose rank the model does not tell, by its index. */
  shapes: (number[] | undefined)[];
  /** Zero is in range as an index into anything. */
  hasZeros?: boolean;
}

function layoutOf(input: NodeInput, index: number, node: OperatorNode, filling: Filling) {
  const declared = parameterAt(node.operator.inputs, index)?.type ?? 'any';
  const type = input.type ?? (declared === 'any' ? 'float' : declared);
  const known = input.shape?.map((size) => size ?? filling.freeSize);
  return { type, shape: known ?? filling.shapes[index] ?? filling.shapes.at(-1) ?? [] };
}

const isWhole = (type: string) => ['signed', 'unsigned'].includes(elementType(type).kind);

/** Tensors that several fillings have in common are made once, and so is each distinct list. */
function inputsOf(node: OperatorNode, fillings: Filling[]): Inputs[] {
  const tensors = new Map<string, Tensor>();
  const lists = new Map<string, Inputs>();
  for (const filling of fillings) {
    const keys = node.inputs.map((input, index) => {
      if (!input) return '';
      const { type, shape } = layoutOf(input, index, node, filling);
      if (elementCount(shape) > mostElements)
        throw new InputError(
          `Input ${index} of the ${node.place} is ${describeTensor({ type, shape })}, which is too large to make up. Write a case.`,
        );
      const isZero = !input.tensor && filling.hasZeros === true && isWhole(type);
      const key = JSON.stringify([index, shape, isZero]);
      const make = () => (isZero ? allocate(type, shape) : filled(type, shape, index));
      tensors.set(key, tensors.get(key) ?? input.tensor ?? make());
      return key;
    });
    lists.set(
      keys.join(),
      keys.map((key) => tensors.get(key)),
    );
  }
  return [...lists.values()];
}

function requestOf(node: OperatorNode, { library, settings }: Load): OperatorRequest {
  const { operator, attributes, outputCount, unread, place } = node;
  if (unread.length > 0)
    throw new InputError(`Opvet cannot pass on ${unread.join(' and ')} of the ${place}.`);
  const guessed = guessInputs(operator).map((guess) => guess.map(({ shape }) => shape));
  const [shapes = []] = guessed;
  const [freeSize = 1] = freeSizes;
  const [inputs = [], ...otherGuesses] = inputsOf(node, [
    ...freeSizes.map((size) => ({ freeSize: size, shapes })),
    { freeSize, shapes, hasZeros: true },
    ...guessed.map((others) => ({ freeSize, shapes: others })),
  ]);
  const command = repeatOf(library.path, settings, operator, attributes, outputCount);
  return {
    subject: { operator, attributes, outputCount },
    inputs,
    isGuessed: node.inputs.some((input) => input && !input.tensor),
    otherGuesses,
    repeat: { command, inputs: inputTexts(inputs) },
  };
}

/** `wanted` are those of the library's operators that have no case. Throws an InputError for a file that is no model. */
export async function modelRuns(models: string[], wanted: Operator[], load: Load, all: Operator[]) {
  const counts = new Map(wanted.map((operator) => [operator, 0]));
  const runs: PlannedRun[] = [];
  for (const model of models) {
    for (const node of await operatorNodes(model, all, load.signal)) {
      const count = counts.get(node.operator);
      if (count === undefined) continue;
      counts.set(node.operator, count + 1);
      const makeRequest = () => {
        if (count < mostNodes) return requestOf(node, load);
        throw new InputError(`Opvet runs only ${mostNodes} different nodes of an operator.`);
      };
      runs.push(madeUpRun(load, node.operator, 'model', makeRequest));
    }
  }
  return runs;
}
