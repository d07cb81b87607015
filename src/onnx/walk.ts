// Visits every node that a session would hold: in the graph, its subgraphs and the functions that it calls.
import { setImmediate as pause } from 'node:timers/promises';
import { qualifiedName } from '../data/operator';
import { attributesOf, defaultsOf } from './attributes';
import type { Bindings, NodeAttributes } from './attributes';
import { fields } from './fields';
import { declarationsOf, readFunctionHead, readNode } from './graph';
import type { GraphNode, TypeCode } from './graph';
import { tooMany } from './model-file';
import type { LocalFunction, ModelFile } from './model-file';
import { ValueOrigins } from './value-origins';
import type { Origin } from './value-origins';
import { ValueTypes } from './value-types';
import { BadModel } from './wire';
import type { Span } from './wire';

interface Setting {
  /** Words that follow the node's name, such as ` in body of Loop "steps"`. */
  within: string;
  /** The function that the node is in, with its imports. */
  owner?: { name: string; opsets: Map<string, number> };
  /** A function is visited again for each new list of input types and attributes. */
  isRepeat: boolean;
  bindings: Bindings;
  depth: number;
}

export interface Visit extends Setting {
  node: GraphNode;
  inputTypes: TypeCode[];
  /** As the model declares them. */
  outputTypes: TypeCode[];
  attributes: () => NodeAttributes;
  /** Of its inputs, in a walk that follows values. */
  origins?: (Origin | undefined)[];
}

/** What is known of the values that a graph or a function can see. */
interface Scope {
  types: ValueTypes;
  origins?: ValueOrigins;
}

/** Answers with the types of the node's results, or with the function that it calls. */
export type Visitor = (visit: Visit) => TypeCode[] | LocalFunction;

const deepest = 100;
const mostVisits = 10_000_000;
const mostKindsOfCall = 16;
/** The editor shares this thread. */
const visitsBetweenPauses = 2048;

/** The same for two calls whose nodes would be judged alike. With `origins`, they must also be given the same values. */
function kindOf({ inputTypes, origins }: Visit, given: NodeAttributes): string {
  const attributes = [...given].map(([name, each]) => [name, each?.type, origins && each?.span]);
  return JSON.stringify([inputTypes, attributes, origins]);
}

export async function walkModel(
  { wire, graph }: ModelFile,
  visitor: Visitor,
  signal?: AbortSignal,
  { followsValues = false } = {},
): Promise<void> {
  const resultsOfCalls = new Map<LocalFunction, Map<string, TypeCode[]>>();
  const running = new Set<LocalFunction>();
  let visits = 0;

  async function walkNodes(span: Span, number: number, scope: Scope, setting: Setting) {
    const { types, origins } = scope;
    if (setting.depth > deepest) throw tooMany(deepest, 'levels of subgraphs and functions');
    for (const field of wire.fields(span)) {
      if (field.number !== number) continue;
      if (++visits > mostVisits) throw tooMany(mostVisits, 'nodes');
      if (visits % visitsBetweenPauses === 0) await pause();
      signal?.throwIfAborted();

      const node = readNode(wire, field);
      if (!node.name) throw new BadModel('is damaged: one of its nodes names no operator.');
      const inputTypes = node.inputs.map((name) => types.get(name));
      const outputTypes = node.outputs.map((name) => types.get(name));
      const visit: Visit = {
        node,
        inputTypes,
        outputTypes,
        attributes: () => attributesOf(wire, node, setting.bindings),
        origins: origins && node.inputs.map((name) => origins.get(name)),
        ...setting,
      };
      const answer = visitor(visit);
      for (const { attribute, graph: subgraph } of node.subgraphs) {
        const holder = node.label ? `${node.name} "${node.label}"` : node.name;
        const within = ` in ${attribute} of ${holder}`;
        await walkGraph(subgraph, scope, { ...setting, within, depth: setting.depth + 1 });
      }
      const results = Array.isArray(answer) ? answer : await call(answer, visit, types);
      origins?.addResult(node, visit.attributes);
      node.outputs.forEach((name, index) => types.add(name, results[index] ?? 0));
    }
  }

  function walkGraph(span: Span, outer: Scope | undefined, setting: Setting): Promise<void> {
    const types = new ValueTypes(outer?.types);
    for (const [name, type] of declarationsOf(wire, span)) types.add(name, type);
    const origins = followsValues ? new ValueOrigins(outer?.origins) : undefined;
    origins?.addDeclared(wire, span);
    return walkNodes(span, fields.graph.node, { types, origins }, setting);
  }

  async function call(callee: LocalFunction, visit: Visit, caller: ValueTypes) {
    const name = qualifiedName(callee);
    if (running.has(callee))
      throw new BadModel(`has a function that calls itself, ${name}, which ONNX does not allow.`);
    const known = resultsOfCalls.get(callee) ?? new Map<string, TypeCode[]>();
    resultsOfCalls.set(callee, known);
    const given = visit.attributes();
    const ownKind = kindOf(visit, given);
    // Past the limit, one more visit stands for all the rest, with nothing known of the call.
    const isFollowed = known.size < mostKindsOfCall || known.has(ownKind);
    const kind = isFollowed ? ownKind : '';
    const earlier = known.get(kind);
    if (earlier) return earlier;

    const { inputs, outputs, opsets, defaults } = readFunctionHead(wire, callee.body);
    const types = new ValueTypes(caller, true);
    const origins = followsValues ? new ValueOrigins() : undefined;
    for (const [index, input] of (isFollowed ? inputs : []).entries()) {
      types.add(input, visit.inputTypes[index] ?? 0);
      origins?.add(input, visit.origins?.[index]);
    }
    running.add(callee);
    await walkNodes(
      callee.body,
      fields.function.node,
      { types, origins },
      {
        within: ` in the function ${name}`,
        owner: { name, opsets },
        isRepeat: known.size > 0,
        bindings: isFollowed ? new Map([...defaultsOf(wire, defaults), ...given]) : undefined,
        depth: visit.depth + 1,
      },
    );
    running.delete(callee);
    const results = outputs.map((output) => types.get(output));
    known.set(kind, results);
    return results;
  }

  await walkGraph(graph, undefined, { within: '', isRepeat: false, bindings: new Map(), depth: 0 });
}
