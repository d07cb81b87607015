// A node's attributes, with those that it takes from the caller of its function. No value is read.
import { fields } from './fields';
import type { GraphNode } from './graph';
import type { Span, WireFile } from './wire';

/** By AttributeProto.AttributeType. */
// prettier-ignore
const typeNames = [
  'undefined', 'float', 'int', 'string', 'tensor', 'graph', 'floats', 'ints', 'strings', 'tensors',
  'graphs', 'sparse tensor', 'sparse tensors', 'type', 'types',
];

export interface NodeAttribute {
  type: string;
  /** The AttributeProto that holds the value. */
  span: Span;
}

/** An attribute is null if it comes from a call that was not followed. */
export type NodeAttributes = Map<string, NodeAttribute | null>;

/** What a function's call gives it: all that its nodes can refer to. Undefined if that is not known. */
export type Bindings = NodeAttributes | undefined;

function headOf(wire: WireFile, span: Span) {
  const head = { name: '', reference: '', type: 'undefined' };
  for (const field of wire.fields(span)) {
    if (field.number === fields.attribute.name) head.name = wire.text(field);
    else if (field.number === fields.attribute.reference) head.reference = wire.text(field);
    else if (field.number === fields.attribute.type)
      head.type = typeNames[field.value] ?? String(field.value);
  }
  return head;
}

/** A reference to an attribute that the caller leaves out is dropped, as it is when a function is inlined. */
export function attributesOf(wire: WireFile, node: GraphNode, bindings: Bindings): NodeAttributes {
  const attributes: NodeAttributes = new Map();
  for (const span of node.attributes) {
    const { name, reference, type } = headOf(wire, span);
    const referred = bindings ? bindings.get(reference) : null;
    const attribute = reference ? referred : { type, span };
    if (attribute !== undefined) attributes.set(name, attribute);
  }
  return attributes;
}

/** The values that a function's attributes have when its caller gives none. */
export function defaultsOf(wire: WireFile, spans: Span[]): NodeAttributes {
  return new Map(
    spans.map((span) => {
      const { name, type } = headOf(wire, span);
      return [name, { type, span }];
    }),
  );
}
