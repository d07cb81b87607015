// Asks an OrtCustomOp about itself.
import type { Argument } from '../../data/operator';
import { limits } from '../../data/probe';
import {
  arities,
  customOpFields,
  defaultProvider,
  elementTypes,
  openOpsetEnd,
} from '../../runtimes/onnxruntime/abi';
import type { CustomOpField } from '../../runtimes/onnxruntime/abi';
import type { IndexPair, OrtOperator } from '../../runtimes/onnxruntime/operator';
import { absurd, indexes, outputs, readName } from '../memory';
import { call, raw, signature } from '../native';
import type { Pointer } from '../native';
import { isCode } from '../system/is-code';

const getText = signature('pointer', 'pointer');
const getCount = signature('size', 'pointer');
const getNumber = signature('int', 'pointer');
const getNumberAt = signature('int', 'pointer', 'size');
const getPairs = signature('size', 'pointer', 'pointer');
const releasePairs = signature('void', 'pointer', 'pointer');

/** An API version is a release's minor number, so anything far above is garbage. */
const highestPlausibleVersion = 1000;

function hasField(operator: Pointer, name: CustomOpField): boolean {
  const { since } = customOpFields[name];
  return since === 1 || raw.readInt(operator) >= since;
}

/** The function in a field, or NULL if the operator is too old to have the field. */
export function field(operator: Pointer, name: CustomOpField): Pointer {
  const { offset } = customOpFields[name];
  return hasField(operator, name) ? raw.readPointer(operator + BigInt(offset)) : 0n;
}

function required(operator: Pointer, name: CustomOpField): Pointer {
  const target = field(operator, name);
  if (!target) throw absurd(`an operator's ${name} is NULL`);
  return target;
}

function optionalNumber(operator: Pointer, name: CustomOpField, otherwise: number): number {
  const target = field(operator, name);
  return target ? call(target, getNumber, operator) : otherwise;
}

/** False once it is freed: the allocator keeps its own pointers at the start of a free block. */
export function isComplete(operator: Pointer): boolean {
  const version = raw.readInt(operator);
  return version > 0 && version <= highestPlausibleVersion && field(operator, 'GetName') !== 0n;
}

type Side = 'Input' | 'Output';

/** The runtime reads this field whatever the version, so in a short operator it reads what lies behind. */
const characteristicWord = (operator: Pointer, side: Side) =>
  raw.readPointer(operator + BigInt(customOpFields[`Get${side}Characteristic`].offset));

function claimedArity(operator: Pointer, side: Side, index: number): Argument['arity'] {
  const target = characteristicWord(operator, side);
  const isCallable = hasField(operator, `Get${side}Characteristic`) ? target : isCode(target);
  return (isCallable && arities[call(target, getNumberAt, operator, index)]) || 'required';
}

/** The arguments as the runtime takes them, and what the operator says of each. */
function argumentsOf(operator: Pointer, side: Side) {
  const count = call(required(operator, `Get${side}TypeCount`), getCount, operator);
  const all = indexes(count, `${side.toLowerCase()}s`, limits.arguments);
  const claimed = all.map((index) => claimedArity(operator, side, index));
  const list = claimed.map((arity, index): Argument => {
    const code = call(required(operator, `Get${side}Type`), getNumberAt, operator, index);
    const type = elementTypes[code] ?? String(code);
    if (arity !== 'variadic')
      return { type, arity: hasField(operator, `Get${side}Characteristic`) ? arity : 'required' };
    if (!hasField(operator, `GetVariadic${side}MinArity`)) return { type, arity: 'required' };
    return {
      type,
      arity,
      minimum: optionalNumber(operator, `GetVariadic${side}MinArity`, 1),
      homogeneous: optionalNumber(operator, `GetVariadic${side}Homogeneity`, 1) !== 0,
    };
  });
  return { list, claimed, isHeeded: list.every(({ arity }, index) => arity === claimed[index]) };
}

/** Each is the index of an input and of an output. The runtime releases a list unless it is empty. */
function pairsOf(operator: Pointer, map: 'MayInplace' | 'AliasMap'): IndexPair[] {
  const [get, release] = [field(operator, `Get${map}`), field(operator, `Release${map}`)];
  if (!get) return [];
  const { inputs, results } = outputs(['inputs', 'results']);
  const count = call(get, getPairs, inputs, results);
  const [from, to] = [raw.readPointer(inputs), raw.readPointer(results)];
  const pairs = indexes(count, `pairs in Get${map}`, limits.arguments).map((index): IndexPair => {
    const offset = BigInt(index * Int32Array.BYTES_PER_ELEMENT);
    return [raw.readInt(from + offset), raw.readInt(to + offset)];
  });
  if (release && count > 0) call(release, releasePairs, from, to);
  return pairs;
}

/** The runtime calls these without a test. */
function nullFunctions(operator: Pointer, { inputs, outputs, details }: OrtOperator): string[] {
  const sides = { Input: inputs, Output: outputs };
  const isNull = (name: CustomOpField) => hasField(operator, name) && !field(operator, name);
  const lacksCharacteristic = (side: Side) =>
    hasField(operator, `Get${side}Characteristic`)
      ? isNull(`Get${side}Characteristic`)
      : isCode(characteristicWord(operator, side)) === false;
  const has = (side: Side) => sides[side].length > 0;
  const isVariadic = (side: Side) => sides[side].at(-1)?.arity === 'variadic';
  const ifNull = (...names: CustomOpField[]) => names.filter(isNull);
  const creates = field(operator, 'CreateKernel') || field(operator, 'CreateKernelV2');
  return [
    ifNull('GetExecutionProviderType'),
    has('Input') && lacksCharacteristic('Input') && 'GetInputCharacteristic',
    has('Input') && ifNull('GetInputMemoryType'),
    has('Output') && lacksCharacteristic('Output') && 'GetOutputCharacteristic',
    isVariadic('Input') && ifNull('GetVariadicInputMinArity', 'GetVariadicInputHomogeneity'),
    isVariadic('Output') && ifNull('GetVariadicOutputMinArity', 'GetVariadicOutputHomogeneity'),
    details.inPlace && ifNull('ReleaseMayInplace'),
    details.aliases && ifNull('ReleaseAliasMap'),
    creates ? ifNull('KernelDestroy') : 'CreateKernel',
    !field(operator, 'KernelComputeV2') && ifNull('KernelCompute'),
  ].flatMap((names) => names || []);
}

function inputMemoryOf(operator: Pointer, inputs: Argument[]): number[] {
  const target = field(operator, 'GetInputMemoryType');
  return target ? inputs.map((_, index) => call(target, getNumberAt, operator, index)) : [];
}

export function operatorName(operator: Pointer): string {
  return readName(call(required(operator, 'GetName'), getText, operator), "an operator's name");
}

export function readOperator(
  operator: Pointer,
  domain: string,
  name = operatorName(operator),
): OrtOperator {
  const getProvider = field(operator, 'GetExecutionProviderType');
  const provider = getProvider && call(getProvider, getText, operator);
  // The runtime heeds an end only beside a start.
  const hasStart = field(operator, 'GetStartVersion') !== 0n;
  const end = hasStart ? optionalNumber(operator, 'GetEndVersion', openOpsetEnd) : openOpsetEnd;
  const [taken, given] = [argumentsOf(operator, 'Input'), argumentsOf(operator, 'Output')];
  const [inPlace, aliases] = [pairsOf(operator, 'MayInplace'), pairsOf(operator, 'AliasMap')];
  const inputMemory = inputMemoryOf(operator, taken.list);
  const details = {
    provider: provider ? readName(provider, "a provider's name") : defaultProvider,
    opset: {
      start: optionalNumber(operator, 'GetStartVersion', 1),
      end: end === openOpsetEnd ? null : end,
    },
    infersShapes: field(operator, 'InferOutputShapeFn') !== 0n,
    apiVersion: raw.readInt(operator),
    ...(!(taken.isHeeded && given.isHeeded) && {
      claimedArities: { inputs: taken.claimed, outputs: given.claimed },
    }),
    ...(inputMemory.some(Boolean) && { inputMemory }),
    ...(inPlace.length > 0 && { inPlace }),
    ...(aliases.length > 0 && { aliases }),
  };
  const listed = { name, domain, inputs: taken.list, outputs: given.list, details };
  const lacks = nullFunctions(operator, listed);
  return lacks.length > 0 ? { ...listed, details: { ...details, lacks } } : listed;
}
