// Whether a check passed, from what it saw.
import type { Check, CheckEvidence, CheckResult } from '../../data/check';
import type { Finding } from '../../data/finding';
import type { Inspection } from '../../data/library';
import type { LoadEvidence } from '../../data/library-evidence';
import { profileOf } from '../../runtimes/identify';
import { sizeOf, smallestLeak } from '../growing-leak';
import { isUnexplainedCrash, judgeIncidents } from '../incidents';
import { judge, judgeLibrary } from '../judge';

/** Below this, what a load allocates is mostly the loader's own. */
const notableLoadSize = 16 * 1024;

/** Why a library gets no checks at all. */
export function whyNotChecked({ library, findings }: Inspection): string | undefined {
  if (library.status === 'not-loaded') return library.notes.join(' ');
  if (library.status !== 'loaded') return 'The library does not load.';
  return findings.some(({ rule }) => rule === 'op-lifetime')
    ? 'It registers an operator or a domain that is gone when registration returns, so any session would crash.'
    : undefined;
}

function findingsOf({ listed, listing, incidents, memory }: CheckEvidence): Finding[] {
  // Where a host must never unload, staying mapped does no harm.
  const mayUnload = listed.library.unload?.verdict !== 'never';
  const explained = incidents.filter(
    (incident) => !isUnexplainedCrash(incident) && (mayUnload || incident.kind !== 'still-mapped'),
  );
  const fromRun = judgeIncidents(explained, listed.library.path).map(({ finding }) => finding);

  // A crash that the observer cannot explain is told as loading tells one: by its step and output.
  const load: LoadEvidence = {
    ...listing.load,
    ...(explained.some(({ crash }) => crash) && { ending: { by: 'finishing' } }),
    crashedAt: incidents.find(isUnexplainedCrash)?.crash?.site,
  };
  const library = { ...listed.library, output: listing.library.output };
  const known = new Set(judgeLibrary(listed).map(({ key }) => key));
  const fromLoad = judgeLibrary({ ...listed, library, load }).filter(({ key }) => !known.has(key));

  const fromMemory = memory.flatMap((series) =>
    judge((rule) => rule.memory?.(series, listed.library)),
  );
  return [...fromRun, ...fromLoad, ...fromMemory];
}

function whatWasSeen(evidence: CheckEvidence): string | undefined {
  const { name, listed, operators, memory, loadSize = 0 } = evidence;
  const ranNothing = name === 'process-exit' && operators?.wereAllExcused;
  if (name === 'worker-thread' || ranNothing) return operators?.account;
  const { binary } = listed.file;
  const caveat = binary && profileOf(listed.library.kind)?.host?.checkCaveat?.(binary);
  if (caveat) return caveat;
  if (name === 'load-unload' && listed.library.unload?.isPinned)
    return 'The library stays in memory after it is closed, so this check cannot see what it leaves behind.';
  if (name !== 'memory') return undefined;
  const cycle = memory.some((series) => series.cycle === 'session') ? 'session' : 'registration';
  const once = loadSize >= notableLoadSize ? `Allocates ${sizeOf(loadSize)} once at load. ` : '';
  return `${once}No growth of ${sizeOf(smallestLeak[cycle])} or more per ${cycle}.`;
}

function statusOf({ listing, ending }: CheckEvidence, alarm?: Finding): Check['status'] {
  const { status } = listing.library;
  if (status === 'crashed' || status === 'timed-out' || status === 'failed') return status;
  // A crash in an optional step counts once the observer has explained it.
  if (ending.by === 'signal') return 'crashed';
  return alarm ? 'failed' : 'passed';
}

export function judgeCheck(evidence: CheckEvidence): CheckResult {
  const { name, listed, listing, operators, caveat } = evidence;
  const findings = findingsOf(evidence);
  const alarm = findings.find(({ severity }) => severity !== 'info');
  const check = { library: listed.library.path, name, status: statusOf(evidence, alarm) };
  if (check.status !== 'passed') {
    const reason = alarm?.message ?? `It ended while ${listing.load.step.doing}.`;
    return { check: { ...check, reason, finding: alarm?.key }, findings };
  }
  if (name === 'worker-thread' && !operators?.count)
    return { check: { ...check, status: 'skipped', reason: operators?.account }, findings };
  const reason = [whatWasSeen(evidence), caveat].filter(Boolean).join(' ') || undefined;
  return { check: { ...check, reason }, findings };
}
