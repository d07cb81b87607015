// An operator with its attributes and inputs, as a node and as a model around that.
import type { TensorLayout } from '../../../data/kernel';
import type { OperatorSubject } from '../../../data/run';
import { nodeProto, oneNodeModel } from '../../../onnx/one-node-model';
import { elementType, isElementType } from '../../../tensors/element-types';
import { elementCode } from '../abi';
import type { NodeSubject } from '../job';
import type { OrtOperator } from '../operator';

type Layouts = (TensorLayout | null | undefined)[];

export type Signature = Pick<OrtOperator, 'name' | 'domain' | 'inputs' | 'outputs'> & {
  opset: number;
};
export type NodeUse = Omit<OperatorSubject, 'operator'>;
export type NodePlan = Pick<NodeSubject, 'domain' | 'opset' | 'inputNames' | 'outputs'>;

/** A model's number for a type. One that Opvet has no name for goes by its number. */
function typeCode(type: string): number {
  return isElementType(type) ? elementType(type).code : elementCode(type);
}

/** The runtime gives an output of no declared type that of the input that has none. */
function outputType(signature: Signature, use: NodeUse, inputs: Layouts, index: number): string {
  const declared = signature.outputs[index] ?? signature.outputs.at(-1);
  if (declared && declared.type !== 'any') return declared.type;
  const open = inputs.filter(
    (input, at) => input && (signature.inputs[at] ?? signature.inputs.at(-1))?.type === 'any',
  );
  const isMixed = declared?.arity === 'variadic' && !declared.homogeneous;
  const sibling = isMixed ? open[index - signature.outputs.length + 1] : undefined;
  return use.outputTypes?.[index] ?? (sibling ?? open[0])?.type ?? 'float';
}

/** A lite operator declares every output optional, whatever its kernel does. */
function needOf({ outputs }: Signature, index: number): NodePlan['outputs'][number]['need'] {
  if (outputs[index]?.arity !== 'optional') return 'required';
  if (outputs.some(({ arity }) => arity === 'required')) return 'optional';
  return index === 0 ? 'required' : 'unclear';
}

export function planNode(signature: Signature, use: NodeUse, inputs: Layouts) {
  const { name, domain, opset } = signature;
  const inputNames = inputs.map((input, index) => (input ? `x${index}` : ''));
  while (inputNames.at(-1) === '') inputNames.pop();
  const outputs = Array.from({ length: use.outputCount }, (_, index) => ({
    name: `y${index}`,
    type: typeCode(outputType(signature, use, inputs, index)),
    need: needOf(signature, index),
  }));
  const node = nodeProto({
    operator: name,
    domain,
    inputs: inputNames,
    outputs: outputs.map((output) => output.name),
    attributes: use.attributes,
  });
  return { node, plan: { domain, opset, inputNames, outputs } satisfies NodePlan };
}

/** The shapes are fixed, so that the operator's shape inference has them. */
export function modelAround(node: Uint8Array, plan: NodePlan, layouts: Layouts): Uint8Array {
  const inputs = plan.inputNames.flatMap((name, index) => {
    const layout = layouts[index];
    return layout ? [{ name, type: typeCode(layout.type), shape: layout.shape }] : [];
  });
  return oneNodeModel({ ...plan, node, inputs });
}
