import { isSignatureMiss } from '../data/model-check';
import type { Miss } from '../data/model-check';
import { qualifiedName } from '../data/operator';
import type { Rule } from './rule';
import { aboutNeed, fileNames, nodesOf } from './verdicts/about-model';

function explain(miss: Miss): string {
  return `${nodesOf(miss)}, with ${miss.nearest?.inModel} where it wants ${miss.nearest?.offered}`;
}

function fixFor(misses: Miss[]): string {
  const count = (difference: string) =>
    misses.filter(({ nearest }) => nearest?.difference === difference).length;
  if (count('unsupported-type') === misses.length)
    return 'Convert the value in the model: ONNX Runtime passes no such value to a custom operator.';
  // Another overload would not help: the runtime chooses by the inputs.
  if (misses.every(({ nearest }) => nearest?.inOutputs))
    return "Give the output the operator's type in the model, and Cast after it.";
  const ofTypes = count('element-type') + count('unsupported-type');
  if (ofTypes === misses.length)
    return 'Cast in the model, or register an overload for those types.';
  return ofTypes === 0
    ? "Correct the node, or the operator's count and its optional arguments."
    : "Correct the nodes, or the operator's arguments.";
}

export const signatureMismatch: Rule = {
  id: 'signature-mismatch',
  summary: "A model's node does not fit its operator's inputs or outputs.",
  model: (evidence) =>
    evidence.model.operators.flatMap((operator) => {
      const misses = operator.misses.filter(isSignatureMiss);
      if (misses.length === 0 || !operator.library) return [];
      const message = `${qualifiedName(operator)} of ${fileNames([operator.library])} does not fit ${misses.map(explain).join('; nor ')}. ${fixFor(misses)}`;
      return aboutNeed(evidence, operator, 'node', 'error', message, misses);
    }),
};
