import path from 'node:path';
import type { IncidentOf } from '../data/incident';
import { whyPinned } from '../runtimes/unload-advice';
import type { Rule, RunEvidence, Verdict } from './rule';
import { aboutLibrary } from './verdicts/about-library';
import { aboutRun, at } from './verdicts/about-run';

function causeOf({ pin, localAt }: IncidentOf<'still-mapped'>): { cause: string; cure: string } {
  if (pin) return pin;
  return localAt
    ? {
        cause: `a thread has yet to destroy one of its thread_local objects${at(localAt, ', made at')}`,
        cure: 'Keep per-thread state in an object that the plugin owns',
      }
    : { cause: 'something else still has it open', cure: 'Close every handle to it' };
}

function inRun(evidence: RunEvidence): Verdict[] {
  const { incident, others } = evidence;
  if (incident.kind !== 'still-mapped') return [];
  const { library, closedAt, reopenedAt, pin, localAt } = incident;
  // thread-context has more to say about that thread_local.
  if (!pin && others.some((other) => other.kind === 'local-outlived' && other.site === localAt))
    return [];
  const { cause, cure } = causeOf(incident);
  const effect = reopenedAt
    ? `The file changed and was opened again${at(reopenedAt)}, but the old code kept running. ${cure}.`
    : `A host that reopens it after a rebuild still runs the old code. ${cure} if that matters.`;
  const message = `${path.basename(library)} stays mapped after it is closed${at(closedAt)}, because ${cause}. ${effect}`;
  return [
    aboutRun(evidence, reopenedAt ? 'warning' : 'info', message, [
      ['What keeps it mapped is defined', pin ? pin.site : localAt],
      ['The library is opened again', reopenedAt],
      ['The library is closed', closedAt],
    ]),
  ];
}

export const staleReload: Rule = {
  id: 'stale-reload',
  summary: 'The library stays mapped after closing, so a rebuild is not picked up.',
  run: inRun,
  library(evidence) {
    const { library, file } = evidence;
    // Where a host must never unload, staying mapped does no harm.
    const pinned =
      library.unload?.verdict === 'stays-mapped' && file.binary && whyPinned(file.binary);
    if (!pinned) return [];
    const predicate = `stays mapped after it is closed, because ${pinned.cause}. A host that reopens it after a rebuild still runs the old code. ${pinned.cure} if that matters.`;
    // Nearly every C++ library is pinned. A check or a trace, which sees it closed, says so unasked.
    return [{ ...aboutLibrary(evidence, 'pinned', 'info', predicate), isOptIn: true }];
  },
};
