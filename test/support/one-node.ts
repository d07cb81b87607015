import { nodeProto, oneNodeModel as modelOf } from '../../src/onnx/one-node-model';

const namesOf = (values) => values.map(({ name }) => name);

/** A model whose node has no attributes, and takes and gives the graph's own values. */
export function oneNodeModel({ operator, domain, opset, inputs, outputs }) {
  const node = nodeProto({
    operator,
    domain,
    inputs: namesOf(inputs),
    outputs: namesOf(outputs),
    attributes: [],
  });
  return modelOf({ node, domain, opset, inputs, outputs });
}
