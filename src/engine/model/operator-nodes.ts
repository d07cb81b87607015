import type { OperatorNode } from '../../data/model-check';
import type { Operator } from '../../data/operator';
import { profiles } from '../../runtimes';

/** Each distinct node of a model that uses one of a library's operators. Throws an InputError for a file that is no model. */
export function operatorNodes(
  modelPath: string,
  operators: Operator[],
  signal?: AbortSignal,
): Promise<OperatorNode[]> {
  const [nodesIn] = profiles.flatMap(({ host }) => host?.attributes?.nodesIn ?? []);
  if (!nodesIn) throw new Error('No runtime reads models.');
  return nodesIn(modelPath, operators, signal);
}
