// What the lifecycle checks run.
import type { Inputs } from '../../../data/run';
import type { OneNodeInput } from '../job';
import { modelAround, planNode } from './node';
import type { NodeUse, Signature } from './node';

export function inlineInputs(names: string[], inputs: Inputs): OneNodeInput['inputs'] {
  return names.flatMap((name, index) => {
    const tensor = inputs[index];
    if (!tensor) return [];
    const data = Array.isArray(tensor.data)
      ? tensor.data
      : Buffer.from(tensor.data).toString('base64');
    return [{ name, tensor: { type: tensor.type, shape: tensor.shape, data } }];
  });
}

export function trialInputOfNode(signature: Signature, use: NodeUse, inputs: Inputs): OneNodeInput {
  const { node, plan } = planNode(signature, use, inputs);
  return {
    model: Buffer.from(modelAround(node, plan, inputs)).toString('base64'),
    inputs: inlineInputs(plan.inputNames, inputs),
  };
}
