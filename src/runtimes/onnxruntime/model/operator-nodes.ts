// The nodes of a model that use a library's operators, with all that it takes to run each alone.
import { createHash } from 'node:crypto';
import { InputError } from '../../../data/input-error';
import type { NodeInput, OperatorNode } from '../../../data/model-check';
import type { Operator } from '../../../data/operator';
import type { AttributeValue } from '../../../data/run';
import { withModel } from '../../../onnx/model-file';
import {
  contentOf,
  readAttribute,
  readConstant,
  readShape,
  sizeOf,
} from '../../../onnx/node-values';
import { walkModel } from '../../../onnx/walk';
import type { Visit } from '../../../onnx/walk';
import type { Span, WireFile } from '../../../onnx/wire';
import { elementTypes } from '../../../tensors/element-types';
import { defaultProvider } from '../abi';
import type { OrtOperator } from '../operator';
import { loadBuiltIns } from './built-ins';
import { addOperators } from './registry';
import type { Registered } from './registry';
import { createResolver } from './resolve';
import { placeOf } from './survey';

const mostNodesOfOperator = 64;
/** In bytes. A constant that is larger than `telling` is a weight: two that differ only in values make no new node. */
const sizes = { telling: 1024, constant: 2 ** 20, attribute: 64 * 2 ** 20, total: 256 * 2 ** 20 };

const typeNames = new Map(elementTypes.map(({ code, name }) => [code, name]));

function outlineInputs(wire: WireFile, { node, inputTypes, origins }: Visit) {
  return node.inputs.map((name, index): NodeInput | undefined => {
    if (name === '') return undefined;
    const origin = origins?.[index];
    return {
      type: typeNames.get(inputTypes[index] ?? 0),
      shape: origin && readShape(wire, origin),
    };
  });
}

function identityOf(wire: WireFile, visit: Visit, inputs: OperatorNode['inputs']): string {
  const hash = createHash('sha256').update(JSON.stringify([inputs, visit.node.outputs.length]));
  for (const [name, attribute] of [...visit.attributes()].sort(([a], [b]) => (a < b ? -1 : 1))) {
    const isRead = attribute && sizeOf(attribute.span) <= sizes.attribute;
    hash.update(name).update(isRead ? wire.bytes(attribute.span) : '');
  }
  for (const origin of visit.origins ?? []) {
    const content = origin && contentOf(origin);
    const tensor = content && sizeOf(content) <= sizes.telling && readConstant(wire, origin);
    const data = tensor ? tensor.data : [];
    hash.update('\0').update(Array.isArray(data) ? JSON.stringify(data) : data);
  }
  return hash.digest('base64');
}

function nodeReader(wire: WireFile) {
  let spent = 0;
  const canRead = (span: Span, most: number) =>
    sizeOf(span) <= Math.min(most, sizes.total - spent) && (spent += sizeOf(span)) >= 0;

  function attributesOf(visit: Visit, { attributes: asked }: Operator) {
    const attributes: AttributeValue[] = [];
    const unread: string[] = [];
    for (const [name, attribute] of visit.attributes()) {
      let value;
      try {
        const isRead = attribute && canRead(attribute.span, sizes.attribute);
        value = isRead ? readAttribute(wire, name, attribute) : undefined;
      } catch (error) {
        if (!(error instanceof InputError)) throw error;
      }
      if (value) attributes.push(value);
      else if (asked?.some((each) => each.name === name) ?? true) unread.push(name);
    }
    return { attributes, unread };
  }

  return (visit: Visit, operator: Operator, outlines: OperatorNode['inputs']): OperatorNode => ({
    operator,
    place: placeOf(visit),
    ...attributesOf(visit, operator),
    outputCount: visit.node.outputs.length,
    inputs: outlines.map((outline, index) => {
      const origin = visit.origins?.[index];
      const content = origin && contentOf(origin);
      const tensor = content && canRead(content, sizes.constant) && readConstant(wire, origin);
      return outline && tensor ? { type: tensor.type, shape: tensor.shape, tensor } : outline;
    }),
  });
}

/** A node that does not fit its operator's inputs and outputs is left out. */
export async function nodesIn(path: string, operators: Operator[], signal?: AbortSignal) {
  const registry = new Map<string, Registered>();
  addOperators(registry, '', operators as (Operator & OrtOperator)[]);
  const supply = { builtIns: await loadBuiltIns(), registry, providers: [defaultProvider] };
  const nodes: OperatorNode[] = [];
  const seen = new Map<Operator, Set<string>>();

  await withModel(path, (file) => {
    const resolve = createResolver(file, supply);
    const read = nodeReader(file.wire);
    function visitor(visit: Visit) {
      const { answer, chosen } = resolve(visit);
      const operator = chosen as Operator | undefined;
      const identities = (operator && seen.get(operator)) ?? new Set();
      if (!operator || identities.size >= mostNodesOfOperator) return answer;
      const inputs = outlineInputs(file.wire, visit);
      const identity = identityOf(file.wire, visit, inputs);
      if (!identities.has(identity)) nodes.push(read(visit, operator, inputs));
      seen.set(operator, identities.add(identity));
      return answer;
    }
    return walkModel(file, visitor, signal, { followsValues: true });
  });
  return nodes;
}
