// Looks a node up in the order that ONNX Runtime does: libraries, its own operators, the model's functions.
import type { Candidate, Contrast, Miss, NeededOperator } from '../../../data/model-check';
import { containerCodes } from '../../../onnx/graph';
import type { GraphNode, TypeCode } from '../../../onnx/graph';
import type { LocalFunction, ModelFile } from '../../../onnx/model-file';
import type { Visit } from '../../../onnx/walk';
import { elementCode, elementTypes } from '../abi';
import { newestApi } from '../element-support';
import type { OrtOperator } from '../operator';
import { fitAttributes } from './attribute-fit';
import {
  closedDomains,
  existsIn,
  lastCustomOpset,
  mayHaveGrown,
  opsetsText,
  optionalDomains,
} from './built-ins';
import type { BuiltIn, BuiltIns } from './built-ins';
import { fitNode } from './node-fit';
import type { Slot } from './node-fit';
import type { Release } from '../release';
import { contrasted, nearestTo } from './nearest';
import { keyOf } from './registry';
import type { Registered } from './registry';

/** Everything that may supply an operator. */
export interface Supply {
  builtIns: BuiltIns;
  registry: Map<string, Registered>;
  providers: string[];
  /** The user's runtime, if one was found. */
  runtime?: Release;
  /** Why no library is loaded, when none may be. */
  withheld?: string;
}

/** What one node needs from outside the runtime. */
export interface Need extends Pick<
  NeededOperator,
  'library' | 'reason' | 'endsAt' | 'uncheckedAttributes'
> {
  misses: Miss['nearest'][];
  isUntyped?: boolean;
}

interface Resolution {
  /** For the walk: the types of the node's results, or the function to enter. */
  answer: TypeCode[] | LocalFunction;
  need?: Need;
  /** The library's overload that runs the node. */
  chosen?: OrtOperator;
}

const containerNames = new Map([...containerCodes].map(([name, code]) => [code, name]));

const codeOf = (type = 'any') => containerCodes.get(type) ?? (elementCode(type) || 0);
const nameOf = (code: TypeCode) => elementTypes[code] ?? containerNames.get(code) ?? String(code);

function slotsOf(names: string[], types: TypeCode[]): Slot[] {
  return names.map((name, index) => {
    const code = types[index];
    return { isEmpty: name === '', type: code ? nameOf(code) : undefined };
  });
}

function builtInResults({ node, inputTypes }: Visit, { results }: BuiltIn): TypeCode[] {
  if (node.name === 'Cast' || node.name === 'Constant') return [node.statedType];
  return results.map((result) =>
    typeof result === 'number' ? (inputTypes[result] ?? 0) : codeOf(result ?? undefined),
  );
}

function noImport(importer: string, domain: string): Contrast {
  const inModel = `no opset import of "${domain}" in ${importer}`;
  return { difference: 'import', inModel, offered: 'one' };
}

function unusableFunction({ domain, overload }: GraphNode): Contrast {
  const [inModel, offered] = closedDomains.includes(domain)
    ? ['a function of that name in a standard domain', 'a domain of its own']
    : [`functions of that name, and none for the overload "${overload}"`, 'that overload'];
  return { difference: 'function', inModel, offered };
}

export function createResolver({ opsets, functions }: ModelFile, supply: Supply) {
  const { builtIns, registry, providers, runtime, withheld } = supply;
  const bodies = new Map(functions.map((each) => [`${keyOf(each)}\0${each.overload}`, each]));
  const functionNames = new Set(functions.map(keyOf));
  const suggestions = new Map<string, Miss['nearest']>();
  const candidates: Candidate[] = [
    ...registry.values(),
    ...functions.map(({ domain, name }) => ({ domain, name, from: 'model' as const })),
    ...builtIns.current.map((operator) => ({ ...operator, from: 'runtime' as const })),
  ];

  function fromLibrary(visit: Visit, registered: Registered, isBuiltIn: boolean): Resolution {
    const { node, owner } = visit;
    const { library, overloads } = registered;
    const inputs = slotsOf(node.inputs, visit.inputTypes);
    const outputs = slotsOf(node.outputs, visit.outputTypes);
    const fit = fitNode({ inputs, outputs }, overloads, providers, runtime?.api ?? newestApi);
    // On another provider, the runtime's own kernel may serve.
    const contrasts = fit.contrasts.filter((each) => !isBuiltIn || each.difference !== 'provider');
    if (owner && !owner.opsets.has(node.domain))
      contrasts.push(noImport(`its function ${owner.name}`, node.domain));
    const isBuiltInsTurn = isBuiltIn && fit.contrasts.length > 0;
    const attributes = fitAttributes(isBuiltInsTurn ? [] : fit.kernels, visit.attributes);
    contrasts.push(...attributes.contrasts);

    const end = overloads.reduce(
      (last, { details }) => Math.max(last, details.opset.end ?? Infinity),
      0,
    );
    const need = {
      library,
      misses: contrasts.map((contrast) => contrasted(registered, contrast)),
      uncheckedAttributes: attributes.unchecked,
      isUntyped: inputs.some(({ isEmpty, type }) => !isEmpty && !type),
      endsAt: (opsets.get(node.domain) ?? 0) > end ? end : undefined,
    };
    return { answer: fit.results.map(codeOf), need, chosen: fit.kernels[0] };
  }

  function fromFunction(body: LocalFunction): Resolution {
    if (opsets.has(body.domain) || builtIns.latestOpset(body.domain)) return { answer: body };
    const miss = contrasted({ ...body, from: 'model' }, noImport('its own list', body.domain));
    return { answer: body, need: { misses: [miss] } };
  }

  function unsupplied({ node }: Visit, opset: number): Need {
    const { domain, name } = node;
    const outside = (candidate: Candidate, ranges: number[][]): Need => {
      const contrast = { inModel: `opset ${opset}`, offered: opsetsText(ranges) };
      return { misses: [contrasted(candidate, { difference: 'opset', ...contrast })] };
    };
    const registered = registry.get(keyOf(node));
    if (registered) {
      const { start, end } = registered.overloads[0].details.opset;
      const last = opset > lastCustomOpset ? lastCustomOpset : undefined;
      return outside(registered, [[start, end ?? last].filter((bound) => bound !== undefined)]);
    }

    const unchecked = (reason: string) => ({ misses: [], reason });
    const [latest, builds] = [builtIns.latestOpset(domain), optionalDomains.get(domain)];
    if (latest !== undefined && opset > latest)
      return unchecked(
        `Opset ${opset} of ${domain || 'ai.onnx'} is newer than Opvet's table, which ends at ${latest} (ONNX Runtime ${builtIns.release}).`,
      );
    if (builds) return unchecked(`The operators of ${domain} come with ${builds}.`);
    if (withheld) return unchecked(withheld);

    const builtIn = builtIns.find(node);
    if (builtIn) return outside({ domain, name, from: 'runtime' }, builtIn.opsets);
    if (runtime && mayHaveGrown(builtIns, domain, runtime))
      return unchecked(
        `Your ONNX Runtime ${runtime.name} is newer than Opvet's table (${builtIns.release}), and may have more operators in ${domain}.`,
      );
    if (functionNames.has(keyOf(node)))
      return { misses: [contrasted({ domain, name, from: 'model' }, unusableFunction(node))] };
    if (!suggestions.has(keyOf(node))) suggestions.set(keyOf(node), nearestTo(node, candidates));
    return { misses: [suggestions.get(keyOf(node))] };
  }

  return function resolve(visit: Visit): Resolution {
    const { node } = visit;
    const latest = builtIns.latestOpset(node.domain);
    // The model's import decides, even inside a function that has its own.
    const opset = opsets.get(node.domain) ?? latest ?? lastCustomOpset;
    const builtIn = builtIns.find(node);
    const registered = registry.get(keyOf(node));
    if (
      registered &&
      registered.overloads[0].details.opset.start <= opset &&
      opset <= lastCustomOpset
    )
      return fromLibrary(visit, registered, builtIn !== undefined);
    if (builtIn && existsIn(builtIn, opset) && opset <= (latest ?? 0))
      return { answer: builtInResults(visit, builtIn) };

    const body = bodies.get(`${keyOf(node)}\0${node.overload}`);
    if (body && !closedDomains.includes(node.domain)) return fromFunction(body);
    return { answer: [], need: unsupplied(visit, opset) };
  };
}
