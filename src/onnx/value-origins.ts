// Where in the file a value's shape and its contents are.
import type { NodeAttribute, NodeAttributes } from './attributes';
import { fields } from './fields';
import type { GraphNode } from './graph';
import type { Span, WireFile } from './wire';

export interface Origin {
  /** A ValueInfoProto that states its shape. */
  info?: Span;
  /** A TensorProto. */
  tensor?: Span;
  /** The value of a Constant node. */
  constant?: NodeAttribute;
}

/** Past this many names, a shape is just not known. */
const mostNames = 300_000;

/** Built-in operators whose result has the shape of their first input. */
const keepsShape = new Set(
  `Identity Cast CastLike Abs Neg Relu LeakyRelu PRelu Elu Selu Gelu Sigmoid HardSigmoid HardSwish Tanh
   Softmax LogSoftmax Softplus Exp Log Sqrt Erf Sin Cos Floor Ceil Round Sign Reciprocal Not Clip Dropout
   BatchNormalization InstanceNormalization LayerNormalization`.split(/\s+/),
);

export const shapeIn = (wire: WireFile, info: Span | undefined) =>
  wire.find(
    wire.find(wire.find(info, fields.value.type), fields.type.tensor),
    fields.tensorType.shape,
  );

/** A subgraph also sees the values of the graphs around it. */
export class ValueOrigins {
  private readonly origins = new Map<string, Origin>();

  constructor(private readonly outer?: ValueOrigins) {}

  get(name: string): Origin | undefined {
    return this.origins.get(name) ?? this.outer?.get(name);
  }

  /** What is first known of a name stays. */
  add(name: string, origin: Origin | undefined): void {
    if (name && origin && this.origins.size < mostNames)
      this.origins.set(name, { ...origin, ...this.origins.get(name) });
  }

  addDeclared(wire: WireFile, graph: Span): void {
    const { input, output, value, initializer } = fields.graph;
    for (const field of wire.fields(graph)) {
      const { number } = field;
      const nameIn = (at: number) => wire.text(wire.find(field, at));
      if (number === initializer) this.add(nameIn(fields.tensor.name), { tensor: field });
      else if (number !== input && number !== output && number !== value) continue;
      else if (shapeIn(wire, field)) this.add(nameIn(fields.value.name), { info: field });
      // An input hides an outer value of the same name.
      else if (number === input) this.add(nameIn(fields.value.name), {});
    }
  }

  addResult({ domain, name, inputs, outputs }: GraphNode, attributes: () => NodeAttributes): void {
    const [result = ''] = outputs;
    if (domain !== '') return;
    if (name === 'Constant') {
      const [constant] = attributes().values();
      this.add(result, constant ? { constant } : undefined);
    } else if (keepsShape.has(name)) {
      const source = this.get(inputs[0] ?? '');
      this.add(result, name === 'Identity' ? source : source?.info && { info: source.info });
    }
  }
}
