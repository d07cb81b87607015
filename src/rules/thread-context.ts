import path from 'node:path';
import type { ThreadState } from '../data/source-facts';
import type { Rule, RunEvidence, Verdict } from './rule';
import { aboutRun, at, thenCrashed } from './verdicts/about-run';
import { aboutFact } from './verdicts/about-source';

const reasons: Record<ThreadState['needs'], string> = {
  runtime: 'it owns objects of the runtime, whose Env may be gone by then',
  device: 'it releases device handles, whose provider may be gone by then',
  owner: 'its destructor reaches through a pointer to an object that may be gone by then',
};

function inRun(evidence: RunEvidence): Verdict[] {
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

export const threadContext: Rule = {
  id: 'thread-context',
  summary: 'Per-thread state outlives its provider.',
  run: inRun,
  source(fact) {
    if (fact.kind !== 'thread-state') return [];
    const message = `'${fact.name}' is destroyed only when its thread ends, and ${reasons[fact.needs]}. Let the owner hold the per-thread state, and keep at most a weak reference in the thread.`;
    // A plugin is unloaded with its last session, which the host's threads routinely outlive.
    return [
      aboutFact(fact, fact.inPlugin ? 'warning' : 'info', message, [
        ['The destructor is here', fact.destructorAt],
      ]),
    ];
  },
};
