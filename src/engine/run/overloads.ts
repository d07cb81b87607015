// Reads a case's inputs, and chooses the overload that takes them.
import type { Case } from '../../data/case';
import { InputError } from '../../data/input-error';
import { qualifiedName } from '../../data/operator';
import type { Argument, Operator } from '../../data/operator';
import type { Inputs } from '../../data/run';
import type { Tensor } from '../../data/tensor';
import { tensorOf } from '../../tensors/spec';
import { listOf } from './nearest-name';

export interface Fit {
  operator: Operator;
  inputs: Inputs;
}

type Side = 'input' | 'output';

export const counted = (count: number, noun: string) => `${count} ${noun}${count === 1 ? '' : 's'}`;

/** Runs `work`, and says in its InputError what that was about. */
export function about<T>(subject: string, work: () => T): T {
  try {
    return work();
  } catch (error) {
    throw error instanceof InputError ? new InputError(`${subject}: ${error.message}`) : error;
  }
}

export function parameterAt(parameters: Argument[] = [], index: number): Argument | undefined {
  const last = parameters.at(-1);
  return parameters[index] ?? (last?.arity === 'variadic' ? last : undefined);
}

export function countRange(parameters: Argument[]): [least: number, most: number] {
  const last = parameters.at(-1);
  return last?.arity === 'variadic'
    ? [parameters.length - 1 + (last.minimum ?? 1), Infinity]
    : [parameters.findLastIndex(({ arity }) => arity === 'required') + 1, parameters.length];
}

export function rangeText([least, most]: [number, number], side: Side): string {
  if (most === Infinity) return `at least ${counted(least, side)}`;
  return (least === most ? '' : `${least} to `) + counted(most, side);
}

const suffixes = { required: '', optional: '?', variadic: '...' };
const takes = ({ inputs = [] }: Operator) =>
  `(${inputs.map(({ type, arity }) => type + suffixes[arity]).join(', ')})`;

function countMistake(operator: Operator, specs: Case['inputs']): string | undefined {
  const [least, most] = countRange(operator.inputs ?? []);
  const name = qualifiedName(operator);
  if (specs.length < least || specs.length > most)
    return `${name} takes ${rangeText([least, most], 'input')} ${takes(operator)}, and was given ${specs.length}.`;
  const hole = specs.findIndex(
    (spec, index) => spec === null && parameterAt(operator.inputs, index)?.arity !== 'optional',
  );
  return hole < 0 ? undefined : `Input ${hole} of ${name} is not optional. Give it a value.`;
}

/** The type that an input must have after those before it, if one is fixed. */
function wantedType({ inputs = [] }: Operator, earlier: Inputs): string | undefined {
  const parameter = parameterAt(inputs, earlier.length);
  if (parameter?.type !== 'any') return parameter?.type;
  return parameter.homogeneous ? earlier[inputs.length - 1]?.type : undefined;
}

/** Each input is read once, in a type that one of the remaining overloads takes. */
function narrow(overloads: [Operator, ...Operator[]], { inputs: specs, folder }: Case): Fit {
  let remaining = overloads;
  const inputs: Inputs = [];
  for (const [index, spec] of specs.entries()) {
    const wanted = remaining.map((operator) => wantedType(operator, inputs));
    const fixed = wanted.filter((type) => type !== undefined);
    const types = fixed.length === wanted.length ? [...new Set(fixed)] : undefined;
    const subject = `Input ${index} of ${qualifiedName(overloads[0])}`;
    const tensor: Tensor | undefined =
      spec === null
        ? undefined
        : about(subject, () => tensorOf(spec, { folder, types, seed: index }));
    const [first, ...others] = remaining.filter(
      (_, at) => !tensor || (wanted[at] ?? tensor.type) === tensor.type,
    );
    if (!first) throw new InputError(`${subject} must be ${listOf(fixed)}, not ${tensor?.type}.`);
    remaining = [first, ...others];
    inputs.push(tensor);
  }
  return { operator: remaining[0], inputs };
}

/** Values with no type of their own may have to take that of a later input. */
function withOneType(operator: Operator, given: Case): Operator[] {
  const { inputs = [] } = operator;
  const last = inputs.at(-1);
  if (last?.type !== 'any' || !last.homogeneous) return [operator];
  const types = given.inputs.slice(inputs.length - 1).flatMap((spec) => {
    return spec === null
      ? []
      : (orNothing(() => tensorOf(spec, { ...given, seed: 0 }))?.type ?? []);
  });
  return [...new Set(types)].map((type) => ({
    ...operator,
    inputs: [...inputs.slice(0, -1), { ...last, type }],
  }));
}

export function orNothing<T>(work: () => T): T | undefined {
  try {
    return work();
  } catch (error) {
    if (error instanceof InputError) return undefined;
    throw error;
  }
}

/** Of several overloads that fit, the earliest. Throws an InputError if none does. */
export function fitInputs(overloads: [Operator, ...Operator[]], given: Case): Fit {
  const [first, ...others] = overloads.filter((each) => !countMistake(each, given.inputs));
  if (!first) throw new InputError(countMistake(overloads[0], given.inputs));
  try {
    return narrow([first, ...others], given);
  } catch (error) {
    if (!(error instanceof InputError)) throw error;
    for (const operator of [first, ...others]) {
      for (const typed of withOneType(operator, given)) {
        const isTried = typed === operator && others.length === 0;
        const fit = isTried ? undefined : orNothing(() => narrow([typed], given));
        if (fit) return { operator, inputs: fit.inputs };
      }
    }
    if (others.length === 0) throw error;
    throw new InputError(`${error.message} Its overloads take ${listOf(overloads.map(takes))}.`);
  }
}
