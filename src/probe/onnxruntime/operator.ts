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
import type { OrtOperator } from '../../runtimes/onnxruntime/operator';
import { absurd, indexes, readName } from '../memory';
import { call, raw, signature } from '../native';
import type { Pointer } from '../native';

const getText = signature('pointer', 'pointer');
const getCount = signature('size', 'pointer');
const getNumber = signature('int', 'pointer');
const getNumberAt = signature('int', 'pointer', 'size');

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

function argumentsOf(operator: Pointer, side: 'Input' | 'Output'): Argument[] {
  const count = call(required(operator, `Get${side}TypeCount`), getCount, operator);
  const characteristic = field(operator, `Get${side}Characteristic`);

  return indexes(count, `${side.toLowerCase()}s`, limits.arguments).map((index) => {
    const code = call(required(operator, `Get${side}Type`), getNumberAt, operator, index);
    const type = elementTypes[code] ?? String(code);
    const arity =
      (characteristic && arities[call(characteristic, getNumberAt, operator, index)]) || 'required';
    if (arity !== 'variadic') return { type, arity };
    return {
      type,
      arity,
      minimum: optionalNumber(operator, `GetVariadic${side}MinArity`, 1),
      homogeneous: optionalNumber(operator, `GetVariadic${side}Homogeneity`, 1) !== 0,
    };
  });
}

/** The runtime calls these without a test, if the operator's version has them. */
function nullFunctions(operator: Pointer, inputs: Argument[], outputs: Argument[]): string[] {
  const called: CustomOpField[] = ['GetExecutionProviderType'];
  if (inputs.length > 0) called.push('GetInputCharacteristic', 'GetInputMemoryType');
  if (outputs.length > 0) called.push('GetOutputCharacteristic');
  if (inputs.at(-1)?.arity === 'variadic')
    called.push('GetVariadicInputMinArity', 'GetVariadicInputHomogeneity');
  if (outputs.at(-1)?.arity === 'variadic')
    called.push('GetVariadicOutputMinArity', 'GetVariadicOutputHomogeneity');
  if (field(operator, 'CreateKernel') || field(operator, 'CreateKernelV2'))
    called.push('KernelDestroy');
  return called.filter((name) => hasField(operator, name) && !field(operator, name));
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
  const end = optionalNumber(operator, 'GetEndVersion', openOpsetEnd);
  const [inputs, outputs] = [argumentsOf(operator, 'Input'), argumentsOf(operator, 'Output')];
  const lacks = nullFunctions(operator, inputs, outputs);
  const details = {
    provider: provider ? readName(provider, "a provider's name") : defaultProvider,
    opset: {
      start: optionalNumber(operator, 'GetStartVersion', 1),
      end: end === openOpsetEnd ? null : end,
    },
    infersShapes: field(operator, 'InferOutputShapeFn') !== 0n,
    apiVersion: raw.readInt(operator),
    ...(lacks.length > 0 && { lacks }),
  };
  return { name, domain, inputs, outputs, details };
}
