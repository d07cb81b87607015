// The smallest model that uses an operator.
import { Writer } from 'protobufjs/minimal';
import { fields } from './fields';

const irVersion = 8;
/** The default domain's opset, which every supported runtime has. */
const standardOpset = 13;

type Field = [number: number, value: number | string | Uint8Array];

function message(...entries: Field[]): Uint8Array {
  const writer = Writer.create();
  for (const [number, value] of entries) {
    if (typeof value === 'number') writer.uint32(number << 3).int64(value);
    else
      writer
        .uint32((number << 3) | 2)
        .bytes(typeof value === 'string' ? Buffer.from(value) : value);
  }
  return writer.finish();
}

export interface Value {
  name: string;
  /** A TensorProto.DataType. */
  type: number;
}

export interface Node {
  operator: string;
  domain: string;
  opset: number;
  inputs: Value[];
  outputs: Value[];
}

/** No shape is given, so any will do at run time. */
function valueInfo({ name, type }: Value): Uint8Array {
  const tensor = message([fields.tensorType.elementType, type]);
  return message(
    [fields.value.name, name],
    [fields.value.type, message([fields.type.tensor, tensor])],
  );
}

export function oneNodeModel({ operator, domain, opset, inputs, outputs }: Node): Uint8Array {
  const each = (number: number, values: Value[], encode: (value: Value) => Field[1]) =>
    values.map((value): Field => [number, encode(value)]);
  const node = message(
    ...each(fields.node.input, inputs, ({ name }) => name),
    ...each(fields.node.output, outputs, ({ name }) => name),
    [fields.node.operator, operator],
    [fields.node.domain, domain],
  );
  const graph = message(
    [fields.graph.node, node],
    [fields.graph.name, 'opvet'],
    ...each(fields.graph.input, inputs, valueInfo),
    ...each(fields.graph.output, outputs, valueInfo),
  );
  const opsets = new Map([['', standardOpset]]).set(
    domain,
    domain === '' ? Math.max(opset, standardOpset) : opset,
  );
  return message(
    [fields.model.irVersion, irVersion],
    [fields.model.graph, graph],
    ...[...opsets].map(([name, version]): Field => [
      fields.model.opset,
      message([fields.opset.domain, name], [fields.opset.version, version]),
    ]),
  );
}
