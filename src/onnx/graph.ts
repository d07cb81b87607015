// The parts of a graph or a function, one at a time. Of a tensor only the name and type are read.
import type { OperatorName } from '../data/model-check';
import { fields } from './fields';
import { addImport, domainOf, tooMany } from './model-file';
import type { Span, WireFile } from './wire';

/** A TensorProto.DataType, one of `containerCodes`, or 0 when it is not known. */
export type TypeCode = number;

/** For values that are no plain tensors. */
export const containerCodes = new Map([
  ['sequence', -fields.type.sequence],
  ['map', -fields.type.map],
  ['sparse tensor', -fields.type.sparse],
  ['optional value', -fields.type.optional],
]);

export interface GraphNode extends OperatorName {
  overload: string;
  /** The node's own name, which may be empty. */
  label: string;
  /** An empty name stands for an argument that is left out. */
  inputs: string[];
  outputs: string[];
  /** Each AttributeProto, which is read only if it is needed. */
  attributes: Span[];
  subgraphs: { attribute: string; graph: Span }[];
  /** The type that its attributes give its result, for Cast and Constant. */
  statedType: TypeCode;
}

const mostArguments = 50_000;

function bounded(...lists: unknown[][]): void {
  if (lists.some(({ length }) => length > mostArguments))
    throw tooMany(mostArguments, 'arguments in one place');
}

function readAttribute(wire: WireFile, span: Span, node: GraphNode): void {
  node.attributes.push(span);
  const attribute = wire.text(wire.find(span, fields.attribute.name));
  for (const field of wire.fields(span)) {
    const { number } = field;
    if (number === fields.attribute.graph || number === fields.attribute.graphs)
      node.subgraphs.push({ attribute, graph: field });
    else if (number === fields.attribute.integer && attribute === 'to')
      node.statedType = field.value;
    else if (number === fields.attribute.tensor && attribute === 'value')
      node.statedType = wire.find(field, fields.tensor.elementType)?.value ?? 0;
    bounded(node.subgraphs);
  }
}

export function readNode(wire: WireFile, span: Span): GraphNode {
  const node: GraphNode = {
    domain: '',
    name: '',
    overload: '',
    label: '',
    inputs: [],
    outputs: [],
    attributes: [],
    subgraphs: [],
    statedType: 0,
  };
  for (const field of wire.fields(span)) {
    const { number } = field;
    if (number === fields.node.input) node.inputs.push(wire.text(field));
    else if (number === fields.node.output) node.outputs.push(wire.text(field));
    else if (number === fields.node.name) node.label = wire.text(field);
    else if (number === fields.node.operator) node.name = wire.text(field);
    else if (number === fields.node.domain) node.domain = domainOf(wire.text(field));
    else if (number === fields.node.overload) node.overload = wire.text(field);
    else if (number === fields.node.attribute) readAttribute(wire, field, node);
    bounded(node.inputs, node.outputs, node.attributes);
  }
  return node;
}

type Declaration = [name: string, type: TypeCode];

function typeAt(wire: WireFile, span: Span | undefined): TypeCode {
  const tensor = wire.find(span, fields.type.tensor);
  if (tensor) return wire.find(tensor, fields.tensorType.elementType)?.value ?? 0;
  return [...containerCodes.values()].find((code) => wire.find(span, -code)) ?? 0;
}

function valueAt(wire: WireFile, span: Span): Declaration {
  const type = typeAt(wire, wire.find(span, fields.value.type));
  return [wire.text(wire.find(span, fields.value.name)), type];
}

function tensorAt(wire: WireFile, span: Span | undefined): Declaration {
  const type = wire.find(span, fields.tensor.elementType)?.value ?? 0;
  return [wire.text(wire.find(span, fields.tensor.name)), type];
}

/** The values whose types a graph states. */
export function* declarationsOf(wire: WireFile, graph: Span): Generator<Declaration> {
  const { input, output, value, initializer, sparse } = fields.graph;
  for (const field of wire.fields(graph)) {
    const { number } = field;
    if (number === input || number === output || number === value) yield valueAt(wire, field);
    else if (number === initializer) yield tensorAt(wire, field);
    else if (number === sparse) yield tensorAt(wire, wire.find(field, fields.sparse.values));
  }
}

export interface FunctionHead {
  inputs: string[];
  outputs: string[];
  opsets: Map<string, number>;
  /** The attributes that have a default. */
  defaults: Span[];
}

export function readFunctionHead(wire: WireFile, body: Span): FunctionHead {
  const head: FunctionHead = { inputs: [], outputs: [], opsets: new Map(), defaults: [] };
  for (const field of wire.fields(body)) {
    if (field.number === fields.function.input) head.inputs.push(wire.text(field));
    else if (field.number === fields.function.output) head.outputs.push(wire.text(field));
    else if (field.number === fields.function.opset) addImport(wire, field, head.opsets);
    else if (field.number === fields.function.defaults) head.defaults.push(field);
    bounded(head.inputs, head.outputs, head.defaults);
  }
  return head;
}
