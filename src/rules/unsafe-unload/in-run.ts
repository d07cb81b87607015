import path from 'node:path';
import type { HoldKind } from '../../data/event';
import type { Severity } from '../../data/finding';
import type { Dangling, IncidentOf } from '../../data/incident';
import type { RunEvidence, Verdict } from '../rule';
import { aboutRun, at, envNotes, envStory, thenCrashed } from '../verdicts/about-run';
import type { Note } from '../verdicts/about-run';

interface Account {
  /** Completes "libx.so is closed while ...". */
  held: string;
  /** Completes "... here" for the place that gave the pointer. */
  origin: string;
  advice: string;
}

const things: Partial<Record<HoldKind, string>> = {
  operator: 'operators',
  logger: 'logger',
  allocator: 'allocator',
  'join-hook': 'thread hooks',
};

function heldByProcess({ holds, givenAt, signal = 'a signal' }: Dangling): Account {
  const from = (verb: string) => at(givenAt, `, ${verb} at`);
  switch (holds) {
    case 'thread':
      return {
        held: `its thread is still running${from('started')}`,
        origin: 'The thread is started',
        advice: 'Stop and join the thread before the library is unloaded.',
      };
    case 'thread-key':
      return {
        held: `a thread key still has its destructor${from('created')}`,
        origin: 'The key is created',
        advice:
          'A thread that ends with a value for that key calls into unmapped code. Delete the key when the library is unloaded.',
      };
    case 'signal-handler':
      return {
        held: `its handler for ${signal} is still installed${from('set')}`,
        origin: 'The handler is installed',
        advice: 'Restore the previous handler when the library is unloaded.',
      };
    case 'exit-callback':
      return {
        held: `its on_exit callback is still registered${from('registered')}`,
        origin: 'The callback is registered',
        advice: 'Use atexit, which runs the callback when the library is unloaded.',
      };
    default:
      return {
        held: `the host has its MXNet registrations${from('asked for')}`,
        origin: 'The registrations are asked for',
        advice: 'MXNet cannot unregister them. Leave the library open.',
      };
  }
}

function accountOf(incident: Dangling): Account {
  const { holder, givenAt } = incident;
  const thing = things[incident.holds] ?? 'code';
  if (incident.holds === 'provider') {
    return {
      held: `a session${at(givenAt, ' made at')} still uses its provider`,
      origin: 'The session is created',
      advice: 'Release the session first.',
    };
  }
  switch (holder) {
    case 'session':
      return {
        held: `a session${at(givenAt, ' made at')} still holds its ${thing}`,
        origin: 'The session is created',
        advice:
          'Release the session first, or use RegisterCustomOpsLibrary_V2, which closes the library at the right time.',
      };
    case 'options':
      return {
        held: `session options still hold its ${thing}${at(incident.usedAt, ', and are used again at')}`,
        origin: `The options are given its ${thing}`,
        advice: 'A session made from them calls into unmapped code. Release the options first.',
      };
    case 'env':
      return {
        held: `the Env still holds its ${thing}${at(givenAt, ', given at')}`,
        origin: `The Env is given its ${thing}`,
        advice: 'Release every reference to the Env before closing the library.',
      };
    case 'process':
      return heldByProcess(incident);
  }
}

function severityOf({
  holder,
  holds,
  valueIn,
  usedAt,
  crash,
  isMasked,
}: IncidentOf<'dangling'>): Severity {
  if (crash) return 'error';
  if (isMasked) return 'warning';
  if (valueIn === 'none') return 'info';
  // Each of these is harmless until something further happens.
  return valueIn === 'main' || holds === 'registry' || (holder === 'options' && !usedAt)
    ? 'warning'
    : 'error';
}

function dangling(evidence: RunEvidence, incident: IncidentOf<'dangling'>): Verdict {
  const { library, closedAt, givenAt, usedAt, env, holder, holds } = incident;
  const { held, origin, advice: own } = accountOf(incident);
  const user = incident.broughtBy && path.basename(incident.broughtBy);
  const subject = user
    ? `${path.basename(library)} is unloaded along with ${user}`
    : `${path.basename(library)} is ${holds === 'provider' ? 'unregistered' : 'closed'}`;
  // What a dependency leaves behind is seldom the user's to clean up.
  const advice =
    user && holder === 'process' ? `Keep it loaded: link ${user} with -Wl,-z,nodelete.` : own;
  const story = env?.creates.length ? ` ${envStory(env)}` : '';
  const luck = incident.isMasked
    ? ' This run survived only because the library happened to stay mapped.'
    : '';
  const message = `${subject}${at(closedAt)} while ${held}.${story}${luck}${thenCrashed(incident)} ${advice}`;

  const sites: Note[] = [
    ['The library is closed', closedAt],
    [origin, givenAt],
  ];
  // What a library leaves behind is its own fault, not that of whoever closes it.
  if (holder === 'process' && holds !== 'registry') sites.reverse();
  return aboutRun(evidence, severityOf(incident), message, [
    ...sites,
    ['The options are used', usedAt],
    ...(env ? envNotes(env) : []),
  ]);
}

export function inRun(evidence: RunEvidence): Verdict[] {
  const { incident } = evidence;
  if (incident.kind === 'dangling') return [dangling(evidence, incident)];
  if (incident.kind !== 'crash' || !incident.unloaded) return [];
  const { library, closedAt } = incident.unloaded;
  const message = `${path.basename(library)} is closed${at(closedAt)} while something still points into it.${thenCrashed(incident)} The address was in that library. Keep it open until nothing uses its code or data.`;
  return [aboutRun(evidence, 'error', message, [['The library is closed', closedAt]])];
}
