// Holds a node's attributes against those that its operator's kernel asks for.
import type { Contrast } from '../../../data/model-check';
import type { Attribute } from '../../../data/operator';
import type { NodeAttributes } from '../../../onnx/attributes';
import type { OrtOperator } from '../operator';

export interface AttributeFit {
  contrasts: Contrast[];
  /** Why they were not all compared. */
  unchecked?: string;
}

function contrastsWith(wanted: Attribute[], given: NodeAttributes): Contrast[] {
  return wanted.flatMap(({ name, type, otherTypes = [], required }): Contrast[] => {
    const own = given.get(name);
    const types: string[] = [type, ...otherTypes];
    const common = { offered: types.join(' or '), attribute: { name, required, given: own?.type } };
    if (own === undefined && required)
      return [{ difference: 'missing-attribute', inModel: `no "${name}"`, ...common }];
    if (!own || types.includes(own.type)) return [];
    return [{ difference: 'attribute-type', inModel: `"${name}" as ${own.type}`, ...common }];
  });
}

/** `overloads` are those that the runtime may choose for the node. It is enough to fit one. */
export function fitAttributes(overloads: OrtOperator[], given: () => NodeAttributes): AttributeFit {
  const unknown = overloads.find(({ attributes }) => !attributes);
  if (unknown) return { contrasts: [], unchecked: unknown.unknownAttributes?.reason };
  if (overloads.every(({ attributes }) => attributes?.length === 0)) return { contrasts: [] };

  const own = given();
  const [contrasts = []] = overloads
    .map(({ attributes = [] }) => contrastsWith(attributes, own))
    .sort((a, b) => a.length - b.length);
  const isPartial = [...own.values()].includes(null);
  return {
    contrasts,
    unchecked: isPartial ? 'its function is called in too many different ways' : undefined,
  };
}
