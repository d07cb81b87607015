// Visits every node that a session would hold: in the graph, its subgraphs and the functions that it calls.
import { setImmediate as pause } from 'node:timers/promises';
import { qualifiedName } from '../data/operator';
import { fields } from './fields';
import { declarationsOf, readFunctionHead, readNode } from './graph';
import type { GraphNode, TypeCode } from './graph';
import { tooMany } from './model-file';
import type { LocalFunction, ModelFile } from './model-file';
import { ValueTypes } from './value-types';
import { BadModel } from './wire';
import type { Span } from './wire';

interface Setting {
  /** Words that follow the node's name, such as ` in body of Loop "steps"`. */
  within: string;
  /** The function that the node is in, with its imports. */
  owner?: { name: string; opsets: Map<string, number> };
  /** A function is visited again for each new list of input types. */
  isRepeat: boolean;
  depth: number;
}

export interface Visit extends Setting {
  node: GraphNode;
  inputTypes: TypeCode[];
  /** As the model declares them. */
  outputTypes: TypeCode[];
}

/** Answers with the types of the node's results, or with the function that it calls. */
export type Visitor = (visit: Visit) => TypeCode[] | LocalFunction;

const deepest = 100;
const mostVisits = 10_000_000;
const mostTypingsOfFunction = 16;
/** The editor shares this thread. */
const visitsBetweenPauses = 2048;

export async function walkModel(
  { wire, graph }: ModelFile,
  visitor: Visitor,
  signal?: AbortSignal,
): Promise<void> {
  const resultsOfCalls = new Map<LocalFunction, Map<string, TypeCode[]>>();
  const running = new Set<LocalFunction>();
  let visits = 0;

  async function walkNodes(span: Span, number: number, types: ValueTypes, setting: Setting) {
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
      const answer = visitor({ node, inputTypes, outputTypes, ...setting });
      for (const { attribute, graph: subgraph } of node.subgraphs) {
        const holder = node.label ? `${node.name} "${node.label}"` : node.name;
        const within = ` in ${attribute} of ${holder}`;
        await walkGraph(subgraph, types, { ...setting, within, depth: setting.depth + 1 });
      }
      const results = Array.isArray(answer)
        ? answer
        : await call(answer, inputTypes, types, setting.depth + 1);
      node.outputs.forEach((name, index) => types.add(name, results[index] ?? 0));
    }
  }

  function walkGraph(span: Span, outer: ValueTypes | undefined, setting: Setting): Promise<void> {
    const types = new ValueTypes(outer);
    for (const [name, type] of declarationsOf(wire, span)) types.add(name, type);
    return walkNodes(span, fields.graph.node, types, setting);
  }

  async function call(callee: LocalFunction, given: TypeCode[], caller: ValueTypes, depth: number) {
    const name = qualifiedName(callee);
    if (running.has(callee))
      throw new BadModel(`has a function that calls itself, ${name}, which ONNX does not allow.`);
    const known = resultsOfCalls.get(callee) ?? new Map<string, TypeCode[]>();
    resultsOfCalls.set(callee, known);
    const inputTypes = known.size < mostTypingsOfFunction || known.has(given.join()) ? given : [];
    const earlier = known.get(inputTypes.join());
    if (earlier) return earlier;

    const { inputs, outputs, opsets } = readFunctionHead(wire, callee.body);
    const types = new ValueTypes(caller, true);
    inputs.forEach((input, index) => types.add(input, inputTypes[index] ?? 0));
    running.add(callee);
    await walkNodes(callee.body, fields.function.node, types, {
      within: ` in the function ${name}`,
      owner: { name, opsets },
      isRepeat: known.size > 0,
      depth,
    });
    running.delete(callee);
    const results = outputs.map((output) => types.get(output));
    known.set(inputTypes.join(), results);
    return results;
  }

  await walkGraph(graph, undefined, { within: '', isRepeat: false, depth: 0 });
}
