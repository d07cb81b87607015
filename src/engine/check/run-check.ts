// Runs one named check, in as many children as it takes to get past operators that cannot be run.
import type { Check, CheckName, CheckResult } from '../../data/check';
import type { LibraryEvidence } from '../../data/library-evidence';
import type { Task } from '../../data/probe';
import { judgeCheck } from '../../rules/checks/check-result';
import { isUnexplainedCrash } from '../../rules/incidents';
import type { CheckNeeds, CheckPlan } from '../../runtimes/host';
import { lastStep, listingOf, ofType, unsupportedCalls } from '../load/listing';
import type { Load } from '../load/load-library';
import { placeIncidents } from '../observe/incidents';
import { NoObserver } from '../observe/observer';
import type { Outcome } from '../probe/child';
import { attempt } from './attempt';
import type { Attempt } from './attempt';
import type { Trials } from './trials';

const mostRestarts = 32;
const longestRefusal = 160;

/** What the checks of one library share. */
export interface CheckContext {
  load: Load;
  listed: LibraryEvidence;
  plan: CheckPlan;
  trials: Trials;
}

function shorten(refusal: string): string {
  const text = refusal.replace(/\s+/g, ' ').trim();
  return text.length > longestRefusal ? `…${text.slice(-longestRefusal)}` : text;
}

const whyImpossible = ({ records }: Outcome) => ofType(records, 'cannot-check')[0]?.reason;

/** Excuses the operators that refused our inputs, and tells whether one of them also ended the child. */
function endedOnMadeUpInput({ outcome, incidents }: Attempt, trials: Trials): boolean {
  for (const { operator, refusal, absence } of ofType(outcome.records, 'trial')) {
    if (absence) trials.excuse(operator, absence);
    else if (refusal === undefined) trials.noteRun(operator);
    else trials.excuse(operator, `it refused made-up inputs or attributes: ${shorten(refusal)}`);
  }
  const { optionalFor } = lastStep(outcome);
  const isLifecycleCrash = incidents.some(
    (incident) => incident.crash && !isUnexplainedCrash(incident),
  );
  if (outcome.ending.by === 'finishing' || optionalFor === undefined || isLifecycleCrash)
    return false;
  trials.excuse(
    optionalFor,
    `it ${outcome.ending.by === 'deadline' ? 'hung' : 'crashed'} on made-up inputs or attributes`,
  );
  return true;
}

/** A check that needs no real host still gets one if registration does. */
export const usesHost = (needs: CheckNeeds, { load }: LibraryEvidence) =>
  Boolean(needs.host ?? load?.usedHost);

function taskOf(name: CheckName, { remaining: trials }: Trials, mayReload: boolean): Task {
  if (name === 'load-unload' || name === 'register-twice') return { task: name };
  return name === 'memory' ? { task: name, trials, mayReload } : { task: name, trials };
}

async function attemptUntilWhole(
  { load, listed, plan, trials }: CheckContext,
  name: CheckName,
  needs: CheckNeeds,
  mayReload: boolean,
): Promise<Attempt> {
  const host = usesHost(needs, listed) ? plan.host : undefined;
  for (let restarts = 0; ; restarts++) {
    if (restarts === mostRestarts)
      for (const { operator } of trials.remaining)
        trials.excuse(operator, 'too many others crashed');
    const task = taskOf(name, trials, mayReload);
    const result = await attempt(load, { task, host }, needs.observer ?? false);
    if (whyImpossible(result.outcome) || !endedOnMadeUpInput(result, trials)) return result;
  }
}

/** A plugin that stops because it lacks a host function has not been checked, and is not at fault. */
function limitMet({ records, ending }: Outcome): string | undefined {
  const calls = unsupportedCalls(records);
  const hasStopped =
    ending.by === 'signal' || records.some(({ type }) => type === 'limited' || type === 'failure');
  return calls.length > 0 && hasStopped
    ? `It needs ${calls.join(' and ')}, which Opvet does not supply.`
    : undefined;
}

export async function runCheck(
  context: CheckContext,
  name: CheckName,
  needs: CheckNeeds,
  mayReload: boolean,
): Promise<CheckResult> {
  const { listed, plan, trials } = context;
  const skip = (reason: string, lacks?: Check['lacks']): CheckResult => ({
    check: { library: listed.library.path, name, status: 'skipped', reason, lacks },
    findings: [],
  });
  if (needs.host && plan.whyNoHost) return skip(plan.whyNoHost, 'runtime');

  let result;
  try {
    result = await attemptUntilWhole(context, name, needs, mayReload);
  } catch (error) {
    if (error instanceof NoObserver) return skip(error.message, 'observer');
    throw error;
  }
  const { outcome, incidents, caveat } = result;
  const impossible = whyImpossible(outcome);
  if (impossible) return skip(impossible);
  const listing = listingOf(listed.library, outcome);
  const hostFault = needs.host && plan.whyHostFailed?.(listing.load);
  if (hostFault) return skip(hostFault, 'runtime');
  const limit = limitMet(outcome);
  if (limit) return skip(limit);

  await placeIncidents(incidents);
  const { remaining, wereAllExcused } = trials;
  return judgeCheck({
    name,
    listed,
    listing,
    ending: outcome.ending,
    incidents,
    memory: ofType(outcome.records, 'memory').map(({ series }) => series),
    loadSize: ofType(outcome.records, 'load-size')[0]?.bytes,
    operators: { account: trials.account(), count: remaining.length, wereAllExcused },
    caveat,
  });
}
