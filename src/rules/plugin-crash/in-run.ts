import path from 'node:path';
import type { Incident, IncidentOf } from '../../data/incident';
import type { CrashedChild } from '../../data/process';
import type { RunEvidence, Verdict } from '../rule';
import { aboutRun, at } from '../verdicts/about-run';

/** What `abort` and a compiler's trap raise. */
const deliberateSignals = ['SIGABRT', 'SIGILL', 'SIGTRAP'];
const harmlessKinds: Incident['kind'][] = ['crash', 'still-mapped', 'unused-runtime'];

const mayCauseCrash = (incident: Incident) => !harmlessKinds.includes(incident.kind);

function nameOf({ id, program, parent }: CrashedChild): string {
  const whose = parent ? `of ${path.basename(parent.program)}` : 'process';
  return `Process ${id} (${path.basename(program)}), a child ${whose},`;
}

/** A death test runs a copy of its own program. A script that goes on after a command aborts proves nothing. */
function looksLikeDeathTest({ child, crash, time }: IncidentOf<'crash'>, others: Incident[]) {
  return (
    child?.parent?.succeeded === true &&
    child.parent.program === child.program &&
    deliberateSignals.includes(crash.signal) &&
    !others.some((other) => mayCauseCrash(other) && other.time <= time)
  );
}

export function inRun(evidence: RunEvidence): Verdict[] {
  const { incident, others } = evidence;
  if (incident.kind !== 'crash' || incident.unloaded) return [];
  const { child, crash } = incident;
  const what = `${child ? nameOf(child) : 'The process'} crashed with ${crash.signal}${at(crash.site)}.`;
  if (looksLikeDeathTest(incident, others)) {
    const excuse = 'Its parent went on to succeed, so this may be on purpose, as in a death test.';
    return [aboutRun(evidence, 'info', `${what} ${excuse}`, [])];
  }
  const lead = others.some(mayCauseCrash)
    ? 'One of the other findings may be the cause.'
    : 'No unload or Env fault explains it; try a debugger.';
  return [aboutRun(evidence, 'error', `${what} ${lead}`, [])];
}
