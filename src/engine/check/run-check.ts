// Runs one named check, in as many children as it takes to get past operators that cannot be run.
import type { Check, CheckName, CheckResult } from '../../data/check';
import type { Finding } from '../../data/finding';
import type { LibraryEvidence } from '../../data/library-evidence';
import { sizeOf, smallestLeak } from '../../rules/growing-leak';
import { profileOf } from '../../runtimes';
import type { CheckNeeds } from '../../runtimes/profile';
import { lastStep, listingOf, ofType, unsupportedCalls } from '../load/listing';
import type { Load } from '../load/load-library';
import { NoObserver } from '../observe/observer';
import type { Outcome } from '../probe/child';
import { attempt } from './attempt';
import type { Attempt } from './attempt';
import { findingsOf, isUnexplainedCrash } from './check-findings';
import { whyRuntimeFailed } from './check-runtime';
import type { CheckRuntime } from './check-runtime';
import type { Trials } from './trials';

const mostRestarts = 32;
const longestRefusal = 160;
/** Below this, what a load allocates is mostly the loader's own. */
const notableLoadSize = 16 * 1024;

export interface Examiner {
  distFolder: string;
  load: Load;
  listed: LibraryEvidence;
  runtime: CheckRuntime;
  trials: Trials;
}

/** The end of a runtime's message is the operator's own part. */
function shorten(refusal: string): string {
  const text = refusal
    .replace(/^.*Status Message: /s, '')
    .replace(/\s+/g, ' ')
    .trim();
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
  const { question } = lastStep(outcome);
  const isLifecycleCrash = incidents.some(
    (incident) => incident.crash && !isUnexplainedCrash(incident),
  );
  if (outcome.ending.by === 'finishing' || question === undefined || isLifecycleCrash) return false;
  trials.excuse(
    question,
    `it ${outcome.ending.by === 'deadline' ? 'hung' : 'crashed'} on made-up inputs or attributes`,
  );
  return true;
}

async function attemptUntilWhole(
  examiner: Examiner,
  name: CheckName,
  needs: CheckNeeds,
  mayReload: boolean,
): Promise<Attempt> {
  const { distFolder, load, listed, runtime, trials } = examiner;
  // A check that needs no runtime still gets one if registration does.
  const usesRuntime = needs.runtime ?? listed.load?.runtime !== undefined;
  for (let restarts = 0; ; restarts++) {
    if (restarts === mostRestarts)
      for (const { operator } of trials.remaining)
        trials.excuse(operator, 'too many others crashed');
    const result = await attempt(load, {
      distFolder,
      job: { task: name, trials: trials.remaining, mayReload },
      runtime: usesRuntime ? runtime.chosen : undefined,
      observed: needs.observer ?? false,
    });
    if (whyImpossible(result.outcome) || !endedOnMadeUpInput(result, trials)) return result;
  }
}

function whatWasSeen(
  name: CheckName,
  { records }: Outcome,
  { listed, trials }: Examiner,
): string | undefined {
  const ranNothing = name === 'process-exit' && trials.wereAllExcused;
  if (name === 'worker-thread' || ranNothing) return trials.account();
  const caveat =
    listed.file.binary && profileOf(listed.library.kind)?.checkCaveat?.(listed.file.binary);
  if (caveat) return caveat;
  if (name === 'load-unload' && listed.library.unload?.isPinned)
    return 'The file never unmaps, which hides whatever it leaves behind.';
  if (name !== 'memory') return undefined;
  const bytes = ofType(records, 'load-size')[0]?.bytes ?? 0;
  const cycle = ofType(records, 'memory').some(({ series }) => series.cycle === 'session')
    ? 'session'
    : 'registration';
  const once = bytes >= notableLoadSize ? `Allocates ${sizeOf(bytes)} once at load. ` : '';
  return `${once}No growth of ${sizeOf(smallestLeak[cycle])} or more per ${cycle}.`;
}

const joined = (first?: string, second?: string) =>
  first && second ? `${first} ${second}` : (first ?? second);

/** A plugin that stops for want of a host function has not been checked, and is not at fault. */
function limitMet({ records, ending }: Outcome): string | undefined {
  const calls = unsupportedCalls(records);
  const hasStopped =
    ending.by === 'signal' || records.some(({ type }) => type === 'limited' || type === 'failure');
  return calls.length > 0 && hasStopped
    ? `It needs ${calls.join(' and ')}, which Opvet does not supply.`
    : undefined;
}

function statusOf(
  outcome: Outcome,
  { listed }: Examiner,
  alarm: Finding | undefined,
): Check['status'] {
  const { status } = listingOf(listed.library, outcome).library;
  if (status === 'crashed' || status === 'timed-out' || status === 'failed') return status;
  // A crash in an optional step counts once the observer has explained it.
  if (outcome.ending.by === 'signal') return 'crashed';
  return alarm ? 'failed' : 'passed';
}

export async function runCheck(
  examiner: Examiner,
  name: CheckName,
  needs: CheckNeeds,
  mayReload = false,
): Promise<CheckResult> {
  const { load, listed, runtime, trials } = examiner;
  const library = listed.library.path;
  const skip = (reason: string, lacks?: Check['lacks']): CheckResult => ({
    check: { library, name, status: 'skipped', reason, lacks },
    findings: [],
  });
  if (needs.runtime && runtime.lack) return skip(runtime.lack, 'runtime');

  let result;
  try {
    result = await attemptUntilWhole(examiner, name, needs, mayReload);
  } catch (error) {
    if (error instanceof NoObserver) return skip(error.message, 'observer');
    throw error;
  }
  const impossible = whyImpossible(result.outcome);
  if (impossible) return skip(impossible);
  const runtimeFault = needs.runtime && whyRuntimeFailed(runtime, listed, result.outcome);
  if (runtimeFault) return skip(runtimeFault, 'runtime');

  const limit = limitMet(result.outcome);
  if (limit) return skip(limit);

  const findings = await findingsOf(examiner.distFolder, listed, result, load.settings.rules);
  const alarm = findings.find(({ severity }) => severity !== 'info');
  const status = statusOf(result.outcome, examiner, alarm);
  if (status === 'passed' && name === 'worker-thread' && trials.remaining.length === 0)
    return { ...skip(trials.account()), findings };
  const reason =
    status === 'passed'
      ? joined(whatWasSeen(name, result.outcome, examiner), result.caveat)
      : (alarm?.message ?? `It ended while ${lastStep(result.outcome).doing}.`);
  return { check: { library, name, status, reason }, findings };
}
