import type { Operator } from '../../data/operator';
import { oneNodeModel } from '../../onnx/one-node-model';
import { elementCodes } from './carrier';
import type { Carrier } from './carrier';

const domain = 'opvet.carrier';

const named = (prefix: string, types: number[]) =>
  types.map((type, index) => ({ name: `${prefix}${index}`, type }));

export function carriersOf(operators: Operator[]): Carrier[] {
  return operators.map(({ name, inputs = [], outputs = [] }) => {
    const types = { inputs: elementCodes(inputs), outputs: elementCodes(outputs) };
    const model = oneNodeModel({
      operator: name,
      domain,
      opset: 1,
      inputs: named('inputs', types.inputs),
      outputs: named('outputs', types.outputs),
    });
    return { name, domain, ...types, model: Buffer.from(model).toString('base64') };
  });
}
