import { isMismatch } from '../data/model-check';
import type { Miss, ModelEvidence, NeededOperator } from '../data/model-check';
import { qualifiedName } from '../data/operator';
import { howToSet } from '../data/setting-names';
import type { Rule, Verdict } from './rule';
import { aboutModel, aboutNeed, fileNames, nodesOf, supplierOf } from './verdicts/about-model';

function explain({ nearest }: Miss, { loaded, unloaded }: ModelEvidence): string {
  if (!nearest) {
    if (loaded.length > 0)
      return `Nothing like it is in the runtime or in ${fileNames(loaded)}. Add the library that registers it.`;
    return unloaded.length > 0
      ? 'The runtime has no such operator.'
      : 'The runtime has no such operator, and no library is loaded. Add the one that registers it.';
  }
  const { difference, inModel, offered, from } = nearest;
  const supplier = supplierOf(nearest);
  const fix =
    from === 'runtime'
      ? 'Use that one, or add the library that registers yours.'
      : 'Make the two agree.';
  switch (difference) {
    case 'domain':
      return `The model looks in ${inModel}, and ${supplier} has it in ${offered}. ${fix}`;
    case 'case':
      return `The model says ${inModel} and ${supplier} has ${offered}, which differs in letter case. ${fix}`;
    case 'opset':
      return `The model has ${inModel}, and ${supplier} has it for ${offered}. ${from === 'library' ? "Change the model's opset import or the operator's versions." : 'Export the model for such an opset, or add a library that registers it.'}`;
    case 'import':
      return `The model has ${inModel}. Add one.`;
    case 'function':
      return `The model has ${inModel}. Give the function ${offered}.`;
    case 'provider':
      return `${supplier} has a kernel only for ${offered}, and the session has ${inModel}. Add a kernel, or give the session that provider and name it with ${howToSet('providers')}.`;
    case 'shared-domain':
      return `It is in ${offered}, the model takes others of its domain from ${inModel}, and a session refuses two libraries with one domain. Give each library its own domain.`;
    default:
      return `The model says ${inModel}, and the nearest spelling is ${offered} in ${supplier}. ${fix}`;
  }
}

function missVerdicts(operator: NeededOperator, evidence: ModelEvidence): Verdict[] {
  const misses = operator.misses.filter((miss) => !isMismatch(miss));
  if (misses.length === 0) return [];
  const { unloaded, knowsProviders } = evidence;
  const mayBeThere = unloaded.length > 0 && operator.library === undefined;
  const isOnlyProvider = misses.every(({ nearest }) => nearest?.difference === 'provider');
  const message = [
    ...misses.map(
      (miss) =>
        `${qualifiedName(operator)} is not found for ${nodesOf(miss)}. ${explain(miss, evidence)}`,
    ),
    ...(mayBeThere ? [`${fileNames(unloaded)} did not load, and may register it.`] : []),
  ].join(' ');
  const isInDoubt = mayBeThere || (isOnlyProvider && !knowsProviders);
  return [
    aboutNeed(evidence, operator, 'missing', isInDoubt ? 'warning' : 'error', message, misses),
  ];
}

function lateOpsetHints(operator: NeededOperator, evidence: ModelEvidence): Verdict[] {
  if (operator.endsAt === undefined) return [];
  const message = `${qualifiedName(operator)} is registered up to opset ${operator.endsAt}, and the model imports opset ${operator.opset}. ONNX Runtime still uses the old kernel. Extend its range if that is right.`;
  return [aboutNeed(evidence, operator, 'late-opset', 'info', message)];
}

/** The libraries may be two builds of one plugin, which no session is given together. */
function sharedDomainHints(evidence: ModelEvidence): Verdict[] {
  const isReported = (domain: string) =>
    evidence.model.operators
      .flatMap(({ misses }) => misses)
      .some(({ nearest }) => nearest?.difference === 'shared-domain' && nearest.domain === domain);
  return evidence.sharedDomains
    .filter(({ domain }) => !isReported(domain))
    .map(({ domain, libraries }) => {
      const message = `${fileNames(libraries)} each register the domain "${domain}". A session that is given more than one of them fails, so give it only one.`;
      return aboutModel(evidence, `shared-domain:${domain}`, 'info', message);
    });
}

export const unregisteredOperator: Rule = {
  id: 'unregistered-operator',
  summary: "A model's node has no operator in the runtime or the libraries.",
  model: (evidence) => [
    ...evidence.model.operators.flatMap((operator) => [
      ...missVerdicts(operator, evidence),
      ...lateOpsetHints(operator, evidence),
    ]),
    ...sharedDomainHints(evidence),
  ],
};
