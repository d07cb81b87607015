import type { RunEvidence, Verdict } from '../rule';
import { aboutRun, at } from './phrases';

export function pluginCrashInRun(evidence: RunEvidence): Verdict[] {
  const { incident, others } = evidence;
  if (incident.kind !== 'crash' || incident.unloaded) return [];
  const { signal, site } = incident.crash;
  const lead = others.some(({ kind }) => kind !== 'crash' && kind !== 'still-mapped')
    ? 'One of the other findings may be the cause.'
    : 'No unload or Env fault explains it; try a debugger.';
  return [
    aboutRun(evidence, 'error', `The process crashed with ${signal}${at(site)}. ${lead}`, []),
  ];
}
