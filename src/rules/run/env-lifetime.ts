import type { RunEvidence, Verdict } from '../rule';
import { aboutRun, at } from './phrases';

export function envLifetimeInRun(evidence: RunEvidence): Verdict[] {
  const { incident, others } = evidence;
  if (incident.kind === 'env-over-released') {
    const { site, lastRelease } = incident;
    const message = `The Env is released${at(site)} when no reference is left. That aborts, or spoils the count for the next Env. Release it once for each create.`;
    return [
      aboutRun(evidence, 'error', message, [
        ['The Env is released again', site],
        ['Its last reference is released', lastRelease],
      ]),
    ];
  }
  if (incident.kind !== 'env-under-session') return [];
  const { site, sessionAt } = incident;
  const message = `The Env's last reference is released${at(site)} while a session${at(sessionAt, ' made at')} lives. Running that session fails or crashes. Release the session first.`;
  const severity = others.some(({ crash }) => crash) ? 'error' : 'warning';
  return [
    aboutRun(evidence, severity, message, [
      ['The Env is released', site],
      ['The session is created', sessionAt],
    ]),
  ];
}
