import type { Incident } from '../../data/incident';
import type { RunEvidence, Verdict } from '../rule';
import { aboutRun, at } from '../verdicts/about-run';

const mayCauseCrash = (incident: Incident) =>
  incident.kind !== 'crash' && incident.kind !== 'still-mapped';

export function inRun(evidence: RunEvidence): Verdict[] {
  const { incident, others } = evidence;
  if (incident.kind !== 'crash' || incident.unloaded) return [];
  const { signal, site } = incident.crash;
  const lead = others.some(mayCauseCrash)
    ? 'One of the other findings may be the cause.'
    : 'No unload or Env fault explains it; try a debugger.';
  return [
    aboutRun(evidence, 'error', `The process crashed with ${signal}${at(site)}. ${lead}`, []),
  ];
}
