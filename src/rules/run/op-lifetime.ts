import type { RunEvidence, Verdict } from '../rule';
import { aboutRun, at, thenCrashed } from './phrases';

export function opLifetimeInRun(evidence: RunEvidence): Verdict[] {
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
