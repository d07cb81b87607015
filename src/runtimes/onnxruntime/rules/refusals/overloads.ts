// What the runtime refuses, or never uses, among the operators of one name.
import type { LibraryFault } from '../../../../data/finding';
import type { Argument } from '../../../../data/operator';
import { customOpFields } from '../../abi';
import { isCoveredByAny } from '../../element-support';
import type { Overloads } from '../../model/node-fit';
import type { IndexPair, OrtOperator } from '../../operator';
import { atLoad, refusal, sides } from './refusal';

/** Each overload is compared with every earlier one, up to this many. */
const mostCompared = 256;

const typesOf = (list: Argument[]) => `(${list.map(({ type }) => type).join(', ')})`;

function* formFaults(first: OrtOperator, overload: OrtOperator): Generator<LibraryFault> {
  const { name, details } = overload;
  for (const { side, list } of sides) {
    const counts = [first, overload].map((each) => each[list].length);
    const claimed = details.claimedArities?.[list] ?? overload[list].map(({ arity }) => arity);
    // An operator that is too old to have optional inputs is forgiven for them.
    const isForgiven = (index: number) =>
      side === 'input' &&
      claimed[index] === 'optional' &&
      overload.inputs[index]?.arity === 'required';
    const differs = ({ arity }: Argument, index: number) =>
      arity !== claimed[index] && !isForgiven(index);
    const [last, other] = [first[list].at(-1), overload[list].at(-1)];
    if (counts[0] !== counts[1])
      yield refusal(
        `overload-${list}:${name}:${counts.join()}`,
        `registers ${name} with ${counts.join(' and with ')} ${list}. ${atLoad} Make the extra ones optional in every overload.`,
      );
    else if (first[list].some(differs))
      yield refusal(
        `overload-required-${list}:${name}`,
        `registers ${name} with ${list} that are required in one overload and not in another. ${atLoad} Make them agree.`,
      );
    else if (last?.arity !== 'variadic' || other?.arity !== 'variadic') continue;
    else if (last.minimum !== other.minimum)
      yield refusal(
        `overload-minimum-${list}:${name}`,
        `registers ${name} with a variadic ${side} that needs at least ${last.minimum} in one overload and ${other.minimum} in another. ${atLoad} Make them agree.`,
      );
    else if (last.homogeneous !== other.homogeneous)
      yield refusal(
        `overload-homogeneity-${list}:${name}`,
        `registers ${name} with a variadic ${side} that is homogeneous in one overload and not in another. ${atLoad} Make them agree.`,
      );
  }
}

const covers = (wide: string, type: string | undefined, api: number) =>
  wide === type || (wide === 'any' && type !== undefined && isCoveredByAny(type, api));

function shareTypes(earlier: Argument[], later: Argument[], api: number): boolean {
  return earlier.every(({ type }, index) => {
    const other = later[index]?.type;
    return other !== undefined && (covers(type, other, api) || covers(other, type, api));
  });
}

function memoryOf({ inputs, details }: OrtOperator): number[] {
  const isTold = details.apiVersion >= customOpFields.GetInputMemoryType.since;
  return isTold ? (details.inputMemory ?? inputs.map(() => 0)) : [];
}

/** Here the runtime takes an open range for its first opset alone. */
function startsAfter(one: OrtOperator, other: OrtOperator): boolean {
  const { start, end } = other.details.opset;
  return one.details.opset.start > (end ?? start);
}

function sharePairs(earlier?: IndexPair[], later?: IndexPair[]): boolean {
  const known = new Set(later?.map(String));
  return earlier ? earlier.every((pair) => known.has(String(pair))) : !later;
}

/** Oddly, the runtime lets two kernels for the same nodes pass if they agree in an input's memory type. */
function conflicts(earlier: OrtOperator, later: OrtOperator, api: number): boolean {
  const [first, second] = [memoryOf(earlier), memoryOf(later)];
  return (
    earlier.details.provider === later.details.provider &&
    !startsAfter(earlier, later) &&
    !startsAfter(later, earlier) &&
    (first.length > 0 ? first.every((type, at) => type !== second[at]) : second.length === 0) &&
    sides.every(({ list }) => shareTypes(earlier[list], later[list], api)) &&
    sharePairs(earlier.details.inPlace, later.details.inPlace) &&
    sharePairs(earlier.details.aliases, later.details.aliases)
  );
}

/** The earlier one takes all its inputs, and so gives the node an output type that it does not have. */
function hides(earlier: OrtOperator, later: OrtOperator, api: number): boolean {
  const [source, another] = later.inputs.filter((_, at) => earlier.inputs[at]?.type === 'any');
  const copied = source && !another && source.arity === 'required' ? source.type : 'any';
  const clashes = ({ type, arity, homogeneous }: Argument, index: number) => {
    const given = type === 'any' ? copied : type;
    const isTyped = given !== 'any' && (arity === 'required' || homogeneous === true);
    return isTyped && !covers(later.outputs[index]?.type ?? 'any', given, api);
  };
  return (
    earlier.inputs.every(({ type }, index) => covers(type, later.inputs[index]?.type, api)) &&
    earlier.outputs.some(clashes)
  );
}

export function* overloadFaults(overloads: Overloads, api: number): Generator<LibraryFault> {
  const [first] = overloads;
  const { name } = first;
  for (const [index, overload] of overloads.entries()) {
    if (index === 0) continue;
    const ofForm = [...formFaults(first, overload)];
    yield* ofForm;
    if (ofForm.length > 0) continue;

    const earlier = overloads.slice(0, Math.min(index, mostCompared));
    const [inputs, outputs] = [typesOf(overload.inputs), typesOf(overload.outputs)];
    if (earlier.some((each) => conflicts(each, overload, api)))
      yield refusal(
        `overload-conflict:${name}:${inputs}`,
        `registers two kernels of ${name} for ${inputs} -> ${outputs}, with the same provider and opsets. ${atLoad} Remove one.`,
      );
    const hiding =
      !first.details.infersShapes && earlier.find((each) => hides(each, overload, api));
    if (hiding)
      yield {
        about: `overload-hidden:${name}:${inputs}:${outputs}`,
        severity: 'warning',
        predicate: `registers ${name} for ${inputs} -> ${outputs} after an overload that takes the same inputs and gives ${typesOf(hiding.outputs)}. ONNX Runtime chooses by the inputs alone, so it refuses a model that needs the later one. Give that one another name, or set the type in InferOutputShapeFn.`,
      };
  }
}
