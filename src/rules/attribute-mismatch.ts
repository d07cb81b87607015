import { isAttributeMiss } from '../data/model-check';
import type { Miss, ModelEvidence, NeededOperator } from '../data/model-check';
import { qualifiedName } from '../data/operator';
import type { Rule, Verdict } from './rule';
import { aboutNeed, fileNames, nodesOf } from './verdicts/about-model';

function verdictOn(miss: Miss, operator: NeededOperator, evidence: ModelEvidence): Verdict[] {
  const { nearest } = miss;
  if (!nearest?.attribute || !operator.library) return [];
  const { name, required, given } = nearest.attribute;
  const subject = `${qualifiedName(operator)} of ${fileNames([operator.library])}`;
  const harm = required
    ? 'No session can be created.'
    : 'The kernel does not get the value, and nothing reports that.';
  const message = given
    ? `${subject} reads the attribute "${name}" as ${nearest.offered}, but it is ${given} in ${nodesOf(miss)}. ${harm} Give it as ${nearest.offered}.`
    : `${subject} requires the attribute "${name}" (${nearest.offered}), but it is missing from ${nodesOf(miss)}. ${harm} Add it, or give the kernel a default.`;
  const fault = `${nearest.difference}:${name}:${given ?? ''}`;
  return [aboutNeed(evidence, operator, fault, required ? 'error' : 'warning', message, [miss])];
}

export const attributeMismatch: Rule = {
  id: 'attribute-mismatch',
  summary: "A model's node lacks a required attribute, or gives one of another type.",
  model: (evidence) =>
    evidence.model.operators.flatMap((operator) =>
      operator.misses
        .filter(isAttributeMiss)
        .flatMap((miss) => verdictOn(miss, operator, evidence)),
    ),
};
