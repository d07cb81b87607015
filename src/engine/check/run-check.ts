// Runs one named check in as many children as it takes to get past operators that are known to be faulty.
import type { Check, CheckName, CheckResult } from '../../data/check';
import type { LibraryEvidence } from '../../data/library-evidence';
import type { Task, Trial } from '../../data/probe';
import { judgeCheck } from '../../rules/checks/check-result';
import { isUnexplainedCrash } from '../../rules/incidents';
import type { CheckNeeds, CheckPlan } from '../../runtimes/host';
import { lastStep, listingOf, ofType, unsupportedCalls } from '../load/listing';
import type { Load } from '../load/load-library';
import { placeIncidents } from '../observe/incidents';
import { NoObserver } from '../observe/observer';
import { lookUpPlaces, sitesIn } from '../observe/places';
import type { Outcome } from '../probe/child';
import { attempt } from './attempt';
import type { Attempt } from './attempt';
import { Trials } from './trials';

const mostRestarts = 8;
const longestRefusal = 160;

/** What the checks of one library share. */
export interface CheckContext {
  load: Load;
  listed: LibraryEvidence;
  plan: CheckPlan;
  /** Known once the operators have been run, or else why they cannot be. */
  trials?: Promise<Trials | string>;
}

function shorten(refusal: string): string {
  const text = refusal.replace(/\s+/g, ' ').trim();
  return text.length > longestRefusal ? `…${text.slice(-longestRefusal)}` : text;
}

const whyImpossible = ({ records }: Outcome) => ofType(records, 'cannot-check')[0]?.reason;

/** The operator that a child was at when it ended: running it, or releasing its session. */
function lastTrial(outcome: Outcome, sent: Trial[]): Trial | undefined {
  if (outcome.ending.by === 'finishing') return undefined;
  const done = ofType(outcome.records, 'trial').length;
  const { doing } = lastStep(outcome);
  return [sent[done], sent[done - 1]].find((trial) => trial && doing.endsWith(` ${trial.name}`));
}

/** The later checks leave out an operator that went wrong, so that its fault is reported once. */
function excuseFailures(name: CheckName, outcome: Outcome, sent: Trial[], trials: Trials): void {
  for (const { operator, refusal, absence } of ofType(outcome.records, 'trial')) {
    const why = absence ?? (refusal && `it refused inputs that it had taken: ${shorten(refusal)}`);
    if (why) trials.excuse(operator, why);
  }
  const last = name === 'worker-thread' ? lastTrial(outcome, sent) : undefined;
  if (last) trials.excuse(last.operator, `it ended the ${name} check`);
}

/** A check that needs no real host still gets one if registration does. */
export const usesHost = (needs: CheckNeeds, { load }: LibraryEvidence) =>
  Boolean(needs.host ?? load?.usedHost);

const runsOperators = (name: CheckName) =>
  name !== 'load' && name !== 'load-unload' && name !== 'register-twice' && name !== 'session';

function taskOf(name: CheckName, plan: CheckPlan, trials: Trial[], mayReload: boolean): Task {
  if (name === 'session') return { task: name, input: plan.builtInInput };
  if (!runsOperators(name)) return { task: name };
  return name === 'memory' ? { task: name, trials, mayReload } : { task: name, trials };
}

/** The operator that ended the child, if its run has already shown a fault. That is not reported twice. */
function knownCulprit({ outcome, incidents }: Attempt): number | undefined {
  const isLifecycleCrash = incidents.some((each) => each.crash && !isUnexplainedCrash(each));
  const isOtherwiseExplained = outcome.ending.by === 'finishing' || isLifecycleCrash;
  return isOtherwiseExplained ? undefined : lastStep(outcome).optionalFor;
}

async function attemptUntilWhole(
  { load, listed, plan }: CheckContext,
  { name, needs, mayReload }: { name: CheckName; needs: CheckNeeds; mayReload: boolean },
  trials: Trials,
): Promise<Attempt> {
  const job = { ...load.job, seconds: load.job.seconds + trials.extraSeconds(name) };
  const host = usesHost(needs, listed) ? plan.host : undefined;
  const sanitized: Outcome['sanitized'] = [];
  for (let restarts = 0; ; restarts++) {
    if (restarts === mostRestarts)
      for (const { operator } of trials.for(name).filter(({ isValid }) => !isValid))
        trials.excuse(operator, 'too many others crashed');
    const sent = trials.for(name);
    const task = taskOf(name, plan, sent, mayReload);
    const result = await attempt({ ...load, job }, { task, host }, needs.observer ?? false);
    sanitized.push(...result.outcome.sanitized);
    const culprit = whyImpossible(result.outcome) ? undefined : knownCulprit(result);
    if (culprit === undefined) {
      excuseFailures(name, result.outcome, sent, trials);
      return { ...result, outcome: { ...result.outcome, sanitized } };
    }
    trials.excuse(culprit, `it ${result.outcome.ending.by === 'deadline' ? 'hung' : 'crashed'}`);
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
  const { listed, plan } = context;
  const skip = (reason: string, lacks?: Check['lacks']): CheckResult => ({
    check: { library: listed.library.path, name, status: 'skipped', reason, lacks },
    findings: [],
  });
  const { hostObstacle } = context.load;
  if (hostObstacle && plan.host && usesHost(needs, listed)) return skip(hostObstacle);
  if (needs.host && plan.whyNoHost) return skip(plan.whyNoHost, 'runtime');

  const trials = (runsOperators(name) ? await context.trials : undefined) ?? new Trials([]);
  if (typeof trials === 'string') return skip(trials);
  let result;
  try {
    result = await attemptUntilWhole(context, { name, needs, mayReload }, trials);
  } catch (error) {
    if (error instanceof NoObserver) return skip(error.message, 'observer');
    throw error;
  }
  const { outcome, incidents, caveat } = result;
  const listing = listingOf(listed.library, outcome);
  // A sanitizer's report stands, whatever else kept the check from its end.
  if (outcome.sanitized.length === 0) {
    const impossible = whyImpossible(outcome);
    if (impossible) return skip(impossible);
    const hostFault = needs.host && plan.whyHostFailed?.(listing.load);
    if (hostFault) return skip(hostFault, 'runtime');
    const limit = limitMet(outcome);
    if (limit) return skip(limit);
  }

  const memory = ofType(outcome.records, 'memory').map(({ series }) => series);
  await placeIncidents(incidents);
  await lookUpPlaces(sitesIn(memory));
  return judgeCheck({
    name,
    listed,
    listing,
    ending: outcome.ending,
    incidents,
    memory,
    loadSize: ofType(outcome.records, 'load-size')[0]?.bytes,
    operators: trials.account(name),
    caveat,
  });
}
