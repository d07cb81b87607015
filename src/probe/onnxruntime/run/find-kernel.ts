// Finds the code of an operator among those that the plugin registered.
import { customOpFields, defaultProvider, elementTypes } from '../../../runtimes/onnxruntime/abi';
import type { CustomOpField } from '../../../runtimes/onnxruntime/abi';
import type { NodeSubject } from '../../../runtimes/onnxruntime/job';
import { pointerSize, readMessage } from '../../memory';
import { call, raw, signature } from '../../native';
import type { Pointer } from '../../native';
import { signatures } from '../api';
import type { Guard } from './guard';

const getCount = signature('size', 'pointer');
const getType = signature('int', 'pointer', 'size');
const getVersion = signature('int', 'pointer');

function field(operator: Pointer, name: CustomOpField): Pointer {
  const { offset, since } = customOpFields[name];
  return raw.readInt(operator) >= since ? raw.readPointer(operator + BigInt(offset)) : 0n;
}

function isOperatorOf(operator: Pointer, { name, declaredInputs, opset }: NodeSubject): boolean {
  const text = (getter: CustomOpField) =>
    readMessage(call(field(operator, getter), signatures.one, operator));
  if (text('GetName') !== name) return false;
  if ((text('GetExecutionProviderType') || defaultProvider) !== defaultProvider) return false;
  const getStart = field(operator, 'GetStartVersion');
  if (getStart && call(getStart, getVersion, operator) !== opset) return false;
  return (
    call(field(operator, 'GetInputTypeCount'), getCount, operator) === declaredInputs.length &&
    declaredInputs.every(
      (type, index) =>
        elementTypes[call(field(operator, 'GetInputType'), getType, operator, index)] === type,
    )
  );
}

const computeOf = (operator: Pointer) =>
  field(operator, 'KernelComputeV2') || field(operator, 'KernelCompute');

export function allKernels(guard: Guard): Pointer[] {
  const cursor = raw.allocate(pointerSize);
  const kernels = new Set<Pointer>();
  for (let operator; (operator = guard.nextOfAnyDomain(0n, cursor));)
    kernels.add(computeOf(operator));
  return [...kernels];
}

/** Each is 0n if there is none. */
export function findKernel(
  guard: Guard,
  node: NodeSubject,
): { compute: Pointer; inferShapes: Pointer } {
  const cursor = raw.allocate(pointerSize);
  for (let operator; (operator = guard.nextOperator(node.domain, cursor));) {
    if (!isOperatorOf(operator, node)) continue;
    return {
      compute: computeOf(operator),
      inferShapes: field(operator, 'InferOutputShapeFn'),
    };
  }
  return { compute: 0n, inferShapes: 0n };
}
