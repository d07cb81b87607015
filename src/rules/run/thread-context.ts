import path from 'node:path';
import type { RunEvidence, Verdict } from '../rule';
import { aboutRun, at, thenCrashed } from './phrases';

export function threadContextInRun(evidence: RunEvidence): Verdict[] {
  const { incident } = evidence;
  if (incident.kind !== 'local-outlived') return [];
  const { library, site, unloaded, crash } = incident;
  const harm = unloaded
    ? `uses ${path.basename(unloaded.library)}, which was closed${at(unloaded.closedAt)}`
    : crash
      ? 'runs after its library was closed'
      : 'writes to memory that another thread has freed';
  const message = `A thread_local of ${path.basename(library)}${at(site, ', made at')}${site.places.length > 0 ? ',' : ''} outlives its owner: when its thread ends, its destructor ${harm}.${thenCrashed(incident)} Let the owner hold the per-thread state, and keep at most a weak reference in the thread.`;
  return [
    aboutRun(evidence, 'error', message, [
      ['The thread_local is constructed', site],
      ['The library that it needs is closed', unloaded?.closedAt],
    ]),
  ];
}
