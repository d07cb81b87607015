import type { LibraryEvidence } from '../data/library-evidence';
import type { DeadRegistration } from '../data/probe';
import type { Rule, RunEvidence, Verdict } from './rule';
import { aboutLibrary } from './verdicts/about-library';
import { aboutRun, at, thenCrashed } from './verdicts/about-run';
import { aboutOutlived, nouns } from './verdicts/about-source';

const consequence =
  'ONNX Runtime keeps only a pointer to it, so the first session reads memory that is no longer valid.';

function explainDead(dead: DeadRegistration): string {
  switch (dead.what) {
    case 'domain':
      return `releases the domain "${dead.domain}" after adding it to the session options. ${consequence} Keep the domain in a static variable.`;
    case 'stack-operator':
      return `registers the operator ${dead.name} from a local variable, which is gone when registration returns. ${consequence} Make it static.`;
    case 'freed-operator':
      return `frees operator ${dead.index + 1} of the domain "${dead.domain}" before registration returns. ${consequence} Make its owner static.`;
  }
}

function inLibrary(evidence: LibraryEvidence): Verdict[] {
  return (evidence.load?.dead ?? []).map((dead) =>
    aboutLibrary(evidence, Object.values(dead).join(':'), 'error', explainDead(dead)),
  );
}

function inRun(evidence: RunEvidence): Verdict[] {
  const { incident } = evidence;
  if (incident.kind !== 'dead-domain') return [];
  const { releasedAt, usedAt } = incident;
  const message = `A domain is released${at(releasedAt)}, and a session is then made${at(usedAt)} from options that still point to it.${thenCrashed(incident)} Keep the domain until after the last session.`;
  return [
    aboutRun(evidence, 'error', message, [
      ['The domain is released', releasedAt],
      ['The session is created', usedAt],
    ]),
  ];
}

export const opLifetime: Rule = {
  id: 'op-lifetime',
  summary: 'An operator or a domain dies before the sessions that use it.',
  run: inRun,
  library: inLibrary,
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
