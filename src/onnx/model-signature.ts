// What a model takes and gives.
import { fields } from './fields';
import type { TypeCode } from './graph';
import type { ModelFile } from './model-file';
import type { Span, WireFile } from './wire';

const shapeFields = { shape: 2, dimension: 1, size: 1 };

export interface ModelValue {
  name: string;
  /** 0 for what is no tensor, such as a sequence. */
  type: TypeCode;
  /** Absent if any rank will do. A size that is undefined is free. */
  shape?: (number | undefined)[];
  /** Whether the model has a value of its own for this input. */
  hasDefault: boolean;
}

export interface ModelSignature {
  inputs: ModelValue[];
  outputs: ModelValue[];
}

/** Some exporters write -1 for a free size, which is read here as a huge one. */
function sizeAt(wire: WireFile, dimension: Span): number | undefined {
  const size = wire.find(dimension, shapeFields.size)?.value;
  return Number.isSafeInteger(size) ? size : undefined;
}

export function signatureOf({ wire, graph }: ModelFile): ModelSignature {
  const [inputs, outputs, defaults] = [[] as Span[], [] as Span[], new Set<string>()];
  for (const field of wire.fields(graph)) {
    if (field.number === fields.graph.input) inputs.push(field);
    else if (field.number === fields.graph.output) outputs.push(field);
    else if (field.number === fields.graph.initializer)
      defaults.add(wire.text(wire.find(field, fields.tensor.name)));
  }
  const valueAt = (span: Span): ModelValue => {
    const name = wire.text(wire.find(span, fields.value.name));
    const tensor = wire.find(wire.find(span, fields.value.type), fields.type.tensor);
    const shape = wire.find(tensor, shapeFields.shape);
    return {
      name,
      type: wire.find(tensor, fields.tensorType.elementType)?.value ?? 0,
      shape:
        shape &&
        [...wire.fields(shape)]
          .filter(({ number }) => number === shapeFields.dimension)
          .map((dimension) => sizeAt(wire, dimension)),
      hasDefault: defaults.has(name),
    };
  };
  return { inputs: inputs.map(valueAt), outputs: outputs.map(valueAt) };
}
