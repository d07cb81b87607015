import type { Operator } from '../../data/operator';
import { nodeProto, oneNodeModel } from '../../onnx/one-node-model';
import { elementCodes } from './carrier';
import type { Carrier } from './carrier';

const domain = 'opvet.carrier';

const named = (prefix: string, types: number[]) =>
  types.map((type, index) => ({ name: `${prefix}${index}`, type }));

export function carriersOf(operators: Operator[]): Carrier[] {
  return operators.map(({ name, inputs = [], outputs = [] }) => {
    const types = { inputs: elementCodes(inputs), outputs: elementCodes(outputs) };
    const values = {
      inputs: named('inputs', types.inputs),
      outputs: named('outputs', types.outputs),
    };
    const node = nodeProto({
      operator: name,
      domain,
      inputs: values.inputs.map((value) => value.name),
      outputs: values.outputs.map((value) => value.name),
      attributes: [],
    });
    const model = oneNodeModel({ node, domain, opset: 1, ...values });
    return { name, domain, ...types, model: Buffer.from(model).toString('base64') };
  });
}
