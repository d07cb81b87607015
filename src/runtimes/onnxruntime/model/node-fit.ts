// How ONNX Runtime fits a node to a custom operator as it creates a session.
import type { Contrast } from '../../../data/model-check';
import type { Argument } from '../../../data/operator';
import { isCoveredByAny, mayDeclare } from '../element-support';
import type { OrtDetails, OrtOperator } from '../operator';
import { opsetsText } from './built-ins';

/** An argument of a node: its element type, if that is known. */
export interface Slot {
  isEmpty: boolean;
  type?: string;
}

export interface NodeShape {
  inputs: Slot[];
  outputs: Slot[];
}

export type Overloads = [OrtOperator, ...OrtOperator[]];

export interface Fit {
  contrasts: Contrast[];
  results: (string | undefined)[];
  /** The overloads that the runtime may choose: several, if a type is not known. */
  kernels: OrtOperator[];
}

type Side = 'input' | 'output';

const counted = (count: number, side: Side) => `${count} ${side}${count === 1 ? '' : 's'}`;
const either = (texts: string[]) => [...new Set(texts)].join(' or ');

function parameterAt(parameters: Argument[], index: number): Argument | undefined {
  const last = parameters.at(-1);
  return parameters[index] ?? (last?.arity === 'variadic' ? last : undefined);
}

/** Empty names count, and an optional parameter before a required one must have its place. */
function countContrast(slots: Slot[], parameters: Argument[], side: Side): Contrast | undefined {
  const difference = `${side}-count` as const;
  const last = parameters.at(-1);
  const [least, most] =
    last?.arity === 'variadic'
      ? [parameters.length - 1 + (last.minimum ?? 1), Infinity]
      : [parameters.findLastIndex(({ arity }) => arity === 'required') + 1, parameters.length];
  if (slots.length < least || slots.length > most) {
    const lead = least === most ? '' : `${least} to `;
    const offered =
      most === Infinity ? `at least ${counted(least, side)}` : lead + counted(most, side);
    return { difference, inModel: counted(slots.length, side), offered };
  }

  const needsValue = side === 'input' ? ['required', 'variadic'] : ['required'];
  const hole = slots.findIndex(
    ({ isEmpty }, index) =>
      isEmpty && needsValue.includes(parameterAt(parameters, index)?.arity ?? ''),
  );
  if (hole < 0) return undefined;
  return { difference, inModel: `an empty ${side} ${hole + 1}`, offered: 'a value there' };
}

/** The type that each of a node's arguments must have, where one is fixed. */
function wantedTypes(slots: Slot[], parameters: Argument[]): (string | undefined)[] {
  const firstOfVariadic = slots.slice(parameters.length - 1).find(({ type }) => type)?.type;
  return slots.map((_, index) => {
    const parameter = parameterAt(parameters, index);
    if (parameter?.type !== 'any') return parameter?.type;
    return parameter.homogeneous ? firstOfVariadic : undefined;
  });
}

const agrees = (slots: Slot[], wanted: (string | undefined)[]) =>
  slots.every(({ type }, index) => !type || !wanted[index] || type === wanted[index]);

/** An output of any type takes that of the one input of any type. */
function resultsOf({ inputs, outputs }: OrtOperator, node: NodeShape, mayCopy: boolean) {
  const [source, another] = inputs.filter(({ type }) => type === 'any');
  const isCopied = source && !another && source.arity !== 'variadic' && mayCopy;
  const copied = isCopied ? node.inputs[inputs.indexOf(source)]?.type : undefined;
  return node.outputs.map((_, index) => {
    const output = parameterAt(outputs, index);
    if (output?.type !== 'any') return output?.type;
    return output.arity === 'variadic' && !output.homogeneous ? undefined : copied;
  });
}

/** The runtime types a node's outputs by the first overload that takes its inputs, whatever the model says. */
function deciderOf(
  { inputs }: NodeShape,
  overloads: Overloads,
  api: number,
): OrtOperator | undefined {
  const isUnknown = inputs.some(({ isEmpty, type }) => !isEmpty && !type);
  if (isUnknown || overloads[0].details.infersShapes) return undefined;
  // From 1.17 on, it does not look at the types of a mixed variadic input.
  const looksAt = (parameter: Argument) =>
    parameter.homogeneous === false && api >= 17 ? { ...parameter, type: 'any' } : parameter;
  return overloads.find((each) => agrees(inputs, wantedTypes(inputs, each.inputs.map(looksAt))));
}

/** `any` stands for most tensors, and for nothing else. */
function unsupportedContrast(slots: Slot[], choices: Argument[][], side: Side, api: number) {
  const index = slots.findIndex(({ type }, at) => {
    if (!type || isCoveredByAny(type, api)) return false;
    const declared = choices.map((parameters) => parameterAt(parameters, at)?.type);
    // Where one overload takes any input, the others' own types no longer count.
    if (declared.includes(type)) return side === 'input' && declared.includes('any');
    return declared.includes('any') || !mayDeclare(type, api);
  });
  if (index < 0) return [];
  const contrast: Contrast = {
    difference: 'unsupported-type',
    inModel: `${side} ${index + 1} of type ${slots[index]?.type}`,
    offered: 'a tensor of a common type',
  };
  return [contrast];
}

const longestList = 8;

function typeList(types: (string | undefined)[]): string {
  const shown = types.slice(0, longestList).map((type) => type ?? '?');
  return `(${[...shown, ...(types.length > longestList ? ['…'] : [])].join(', ')})`;
}

function typeContrast(slots: Slot[], choices: (string | undefined)[][], side: Side): Contrast {
  return {
    difference: 'element-type',
    inModel: `${side} types ${typeList(slots.map(({ type }) => type))}`,
    offered: either(choices.map(typeList)),
    ...(side === 'output' && { inOutputs: true }),
  };
}

/** The first overload's start stands for the node's version, whatever the model's opset. */
function isReachable({ opset: { start, end } }: OrtDetails, version: number): boolean {
  return start === version || (start < version && end !== null && end >= version);
}

function kernelContrast(typed: OrtDetails[], version: number, providers: string[]) {
  const reachable = typed.filter((overload) => isReachable(overload, version));
  if (reachable.some(({ provider }) => providers.includes(provider))) return [];
  const ranges = typed.map(({ opset: { start, end } }) => (end === null ? [start] : [start, end]));
  const contrast: Contrast =
    reachable.length === 0
      ? {
          difference: 'opset',
          inModel: `types with no kernel for opset ${version}, where the first overload starts`,
          offered: `those types in ${opsetsText(ranges)}`,
        }
      : {
          difference: 'provider',
          inModel: either(providers),
          offered: either(reachable.map(({ provider }) => provider)),
        };
  return [contrast];
}

export function fitNode(
  node: NodeShape,
  overloads: Overloads,
  providers: string[],
  api: number,
): Fit {
  const [first] = overloads;
  const failing = (...contrasts: Contrast[]) => ({ contrasts, results: [], kernels: [] });
  const counts = [
    countContrast(node.inputs, first.inputs, 'input'),
    countContrast(node.outputs, first.outputs, 'output'),
  ].filter((contrast) => contrast !== undefined);
  if (counts.length > 0) return failing(...counts);

  const unsupported = (['input', 'output'] as const).flatMap((side) => {
    const choices = overloads.map((overload) => overload[`${side}s`]);
    return unsupportedContrast(node[`${side}s`], choices, side, api);
  });
  if (unsupported.length > 0) return failing(...unsupported);

  const takes = ({ inputs }: OrtOperator) => wantedTypes(node.inputs, inputs);
  const taking = overloads.filter((overload) => agrees(node.inputs, takes(overload)));
  if (taking.length === 0) return failing(typeContrast(node.inputs, overloads.map(takes), 'input'));

  const decider = deciderOf(node, overloads, api);
  const decided = decider ? resultsOf(decider, node, true) : [];
  if (!agrees(node.outputs, decided))
    return failing(typeContrast(node.outputs, [decided], 'output'));

  const outputs = node.outputs.map((slot, index) =>
    slot.isEmpty ? slot : { ...slot, type: slot.type ?? decided[index] },
  );
  const gives = (overload: OrtOperator) =>
    resultsOf(overload, node, !decider && !first.details.infersShapes);
  const typed = taking.filter((overload) => agrees(outputs, gives(overload)));
  if (typed.length === 0) return failing(typeContrast(outputs, taking.map(gives), 'output'));

  const [results = [], ...others] = typed.map(gives);
  const reachable = typed.filter(({ details }) => isReachable(details, first.details.opset.start));
  const served = reachable.filter(({ details }) => providers.includes(details.provider));
  return {
    kernels: served.length > 0 ? served : reachable,
    contrasts: kernelContrast(
      typed.map(({ details }) => details),
      first.details.opset.start,
      providers,
    ),
    results: results.map(
      (type, index) =>
        decided[index] ?? (others.every((other) => other[index] === type) ? type : undefined),
    ),
  };
}
