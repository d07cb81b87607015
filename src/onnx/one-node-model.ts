// The smallest model that uses an operator.
import { Writer } from 'protobufjs/minimal';
import type { AttributeValue } from '../data/run';
import { encodeTensorProto } from '../tensors/tensor-proto';
import { fields } from './fields';

const irVersion = 8;
/** The default domain's opset, which every supported runtime has. */
const standardOpset = 13;

/** The fields that only this file writes. */
const shapeFields = { ofTensorType: 2, dimension: 1, size: 1 };
const attributeTypeField = 20;
/** For each type, its AttributeProto.AttributeType and the field of its value. */
const attributeKinds = {
  float: { type: 1, field: 2 },
  int: { type: 2, field: 3 },
  string: { type: 3, field: 4 },
  tensor: { type: 4, field: 5 },
  floats: { type: 6, field: 7 },
  ints: { type: 7, field: 8 },
};
const wireTypes = { varint: 0, bytes: 2, fixed32: 5 };

type FieldValue = number | bigint | { float: number } | string | Uint8Array;
type Field = [number: number, value: FieldValue];

function message(entries: Field[]): Uint8Array {
  const writer = Writer.create();
  for (const [number, value] of entries) {
    const tagged = (wireType: number) => writer.uint32((number << 3) | wireType);
    if (typeof value === 'number') tagged(wireTypes.varint).int64(value);
    else if (typeof value === 'bigint') {
      const [low, high] = [
        Number(BigInt.asUintN(32, value)),
        Number(BigInt.asUintN(32, value >> 32n)),
      ];
      tagged(wireTypes.varint).int64({ low, high, unsigned: false });
    } else if (typeof value === 'string') tagged(wireTypes.bytes).bytes(Buffer.from(value));
    else if ('float' in value) tagged(wireTypes.fixed32).float(value.float);
    else tagged(wireTypes.bytes).bytes(value);
  }
  return writer.finish();
}

const each = (number: number, values: FieldValue[]) =>
  values.map((value): Field => [number, value]);

function valuesOf(attribute: AttributeValue): FieldValue[] {
  switch (attribute.type) {
    case 'float':
      return [{ float: attribute.value }];
    case 'floats':
      return attribute.value.map((float) => ({ float }));
    case 'ints':
      return attribute.value;
    case 'tensor':
      return [encodeTensorProto(attribute.value)];
    default:
      return [attribute.value];
  }
}

function attributeProto(attribute: AttributeValue): Uint8Array {
  const { type, field } = attributeKinds[attribute.type];
  return message([
    [fields.attribute.name, attribute.name],
    ...each(field, valuesOf(attribute)),
    [attributeTypeField, type],
  ]);
}

export interface Node {
  operator: string;
  domain: string;
  /** An empty name leaves an optional input out. */
  inputs: string[];
  outputs: string[];
  attributes: AttributeValue[];
}

export function nodeProto({ operator, domain, inputs, outputs, attributes }: Node): Uint8Array {
  return message([
    ...each(fields.node.input, inputs),
    ...each(fields.node.output, outputs),
    [fields.node.operator, operator],
    ...each(fields.node.attribute, attributes.map(attributeProto)),
    [fields.node.domain, domain],
  ]);
}

export interface Value {
  name: string;
  /** A TensorProto.DataType. */
  type: number;
  /** Without one, any will do at run time. */
  shape?: number[];
}

function valueInfo({ name, type, shape }: Value): Uint8Array {
  const dimensions = shape?.map((size) => message([[shapeFields.size, size]]));
  const shapes = dimensions ? [message(each(shapeFields.dimension, dimensions))] : [];
  const tensor = message([
    [fields.tensorType.elementType, type],
    ...each(shapeFields.ofTensorType, shapes),
  ]);
  return message([
    [fields.value.name, name],
    [fields.value.type, message([[fields.type.tensor, tensor]])],
  ]);
}

export interface OneNodeGraph {
  /** From `nodeProto`. */
  node: Uint8Array;
  domain: string;
  opset: number;
  inputs: Value[];
  outputs: Value[];
}

export function oneNodeModel({ node, domain, opset, inputs, outputs }: OneNodeGraph): Uint8Array {
  const graph = message([
    [fields.graph.node, node],
    [fields.graph.name, 'opvet'],
    ...each(fields.graph.input, inputs.map(valueInfo)),
    ...each(fields.graph.output, outputs.map(valueInfo)),
  ]);
  const opsets = new Map([['', standardOpset]]).set(
    domain,
    domain === '' ? Math.max(opset, standardOpset) : opset,
  );
  const imports = [...opsets].map(([name, version]) =>
    message([
      [fields.opset.domain, name],
      [fields.opset.version, version],
    ]),
  );
  return message([
    [fields.model.irVersion, irVersion],
    [fields.model.graph, graph],
    ...each(fields.model.opset, imports),
  ]);
}
