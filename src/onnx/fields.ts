/** The numbers of the fields that Opvet reads or writes, by ONNX message. */
export const fields = {
  model: { irVersion: 1, graph: 7, opset: 8, function: 25 },
  opset: { domain: 1, version: 2 },
  function: { name: 1, input: 4, output: 5, node: 7, opset: 9, domain: 10, overload: 13 },
  graph: { node: 1, name: 2, initializer: 5, input: 11, output: 12, value: 13, sparse: 15 },
  node: { input: 1, output: 2, name: 3, operator: 4, attribute: 5, domain: 7, overload: 8 },
  attribute: { name: 1, integer: 3, tensor: 5, graph: 6, graphs: 11 },
  value: { name: 1, type: 2 },
  type: { tensor: 1 },
  tensorType: { elementType: 1 },
  tensor: { elementType: 2, name: 8 },
  sparse: { values: 1 },
} as const;
