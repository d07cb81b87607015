import { deadRegistrations } from './dead-registration';
import type { Rule } from './rule';
import { opLifetimeInRun } from './run/op-lifetime';
import { aboutOutlived, nouns } from './source-verdicts';

export const opLifetime: Rule = {
  id: 'op-lifetime',
  summary: 'An operator or a domain dies before the sessions that use it.',
  run: opLifetimeInRun,
  library: deadRegistrations,
  source(fact) {
    if (fact.kind !== 'outlived' || (fact.resource !== 'op' && fact.resource !== 'domain'))
      return [];
    const remedy =
      fact.ending === 'call'
        ? 'Release it after the last session'
        : 'Make it static, or keep it until after the last session';
    const advice = `ONNX Runtime keeps only a pointer to the ${nouns[fact.resource]}, so the session reads freed memory. ${remedy}.`;
    const severity = fact.uncertain ? 'info' : fact.outcome === 'destroyed' ? 'warning' : 'error';
    return [aboutOutlived(fact, severity, advice)];
  },
};
