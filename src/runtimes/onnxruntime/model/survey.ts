// Gathers what a model's nodes need, by operator.
import path from 'node:path';
import { isMismatch } from '../../../data/model-check';
import type { Miss, NeededOperator } from '../../../data/model-check';
import { qualifiedName } from '../../../data/operator';
import { tooMany } from '../../../onnx/model-file';
import type { ModelFile } from '../../../onnx/model-file';
import { walkModel } from '../../../onnx/walk';
import type { Visit } from '../../../onnx/walk';
import { contrasted } from './nearest';
import { keyOf } from './registry';
import { createResolver } from './resolve';
import type { Need, Supply } from './resolve';

const mostOperators = 2000;
const mostMissesOfOperator = 20;
const mostPlaces = 3;

export function placeOf({ node: { label, outputs }, within }: Visit): string {
  if (label) return `node "${label}"${within}`;
  return (outputs[0] ? `the node that makes "${outputs[0]}"` : 'an unnamed node') + within;
}

function addMiss({ misses }: NeededOperator, nearest: Miss['nearest'], visit: Visit): void {
  const known = misses.find((miss) => miss.nearest?.inModel === nearest?.inModel);
  if (!known) {
    if (misses.length < mostMissesOfOperator)
      misses.push({ nearest, nodes: 1, places: [placeOf(visit)] });
  } else if (!visit.isRepeat) {
    known.nodes++;
    if (known.places.length < mostPlaces) known.places.push(placeOf(visit));
  }
}

function record(operator: NeededOperator, need: Need, visit: Visit): void {
  operator.library ??= need.library;
  operator.reason ??= need.reason;
  operator.uncheckedAttributes ??= need.uncheckedAttributes;
  operator.endsAt ??= need.endsAt;
  if (!visit.isRepeat) {
    operator.nodes++;
    if (need.isUntyped) operator.untypedNodes++;
  }
  for (const nearest of need.misses) addMiss(operator, nearest, visit);
}

/** A session takes each domain from one library, so an operator in a second one is out of reach. */
function addClashes(operators: NeededOperator[], { registry }: Supply): void {
  const needed = new Map(operators.map((operator) => [keyOf(operator), operator]));
  const owners = new Map<string, string>();
  for (const [key, registered] of registry) {
    const { domain, library } = registered;
    const operator = needed.get(key);
    if (!operator) continue;
    const owner = owners.get(domain) ?? library;
    owners.set(domain, owner);
    if (owner === library) continue;
    const [inModel, offered] = [path.basename(owner), path.basename(library)];
    const nearest = contrasted(registered, { difference: 'shared-domain', inModel, offered });
    operator.misses.push({ nearest, nodes: operator.nodes, places: [] });
  }
}

function statusOf({ misses, reason }: NeededOperator): NeededOperator['status'] {
  if (misses.length > 0) return misses.every(isMismatch) ? 'mismatched' : 'missing';
  return reason === undefined ? 'supplied' : 'unchecked';
}

export async function survey(file: ModelFile, supply: Supply, signal?: AbortSignal) {
  const resolve = createResolver(file, supply);
  const needed = new Map<string, NeededOperator>();
  let nodes = 0;

  function operatorOf({ node: { domain, name } }: Visit): NeededOperator {
    const operator = needed.get(keyOf({ domain, name })) ?? {
      domain,
      name,
      opset: file.opsets.get(domain),
      nodes: 0,
      status: 'supplied',
      misses: [],
      untypedNodes: 0,
    };
    if (needed.set(keyOf(operator), operator).size > mostOperators)
      throw tooMany(mostOperators, 'different operators from outside the runtime');
    return operator;
  }

  function visitor(visit: Visit) {
    if (!visit.isRepeat) nodes++;
    const { answer, need } = resolve(visit);
    if (need) record(operatorOf(visit), need, visit);
    return answer;
  }

  await walkModel(file, visitor, signal);
  const operators = [...needed.values()];
  addClashes(operators, supply);
  for (const operator of operators) operator.status = statusOf(operator);
  // By code unit: a collator takes longer to start than a small model does to check.
  operators.sort((a, b) => (qualifiedName(a) < qualifiedName(b) ? -1 : 1));
  return { nodes, operators };
}
