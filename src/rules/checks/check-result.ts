// Whether a check passed, from what it saw.
import type { Check, CheckEvidence, CheckResult, OperatorsRun } from '../../data/check';
import type { Finding } from '../../data/finding';
import type { Inspection } from '../../data/library';
import type { LibraryEvidence, LoadEvidence } from '../../data/library-evidence';
import { profileOf } from '../../runtimes/identify';
import { sizeOf, smallestLeak } from '../growing-leak';
import { isUnexplainedCrash, judgeIncidents } from '../incidents';
import { judge, judgeLibrary } from '../judge';
import { excuseClosing } from './kept-by-host';

/** Below this, what a load allocates is mostly the loader's own. */
const notableLoadSize = 16 * 1024;

const mostNamed = 5;

/** Why a library gets no checks at all. */
export function whyNotChecked({ library, findings }: Inspection): string | undefined {
  if (library.status === 'not-loaded') return library.notes.join(' ');
  if (library.status !== 'loaded') return 'The library does not load.';
  return findings.some(({ rule }) => rule === 'op-lifetime')
    ? 'It registers an operator or a domain that is gone when registration returns, so any session would crash.'
    : undefined;
}

const identityOf = ({ key, location }: Finding) => JSON.stringify([key, location]);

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
  const known = new Set(judgeLibrary(listed).map(identityOf));
  const fromLoad = judgeLibrary({ ...listed, library, load }).filter(
    (each) => !known.has(identityOf(each)),
  );

  const fromMemory = memory.flatMap((series) =>
    judge((rule) => rule.memory?.(series, listed.library)),
  );
  return [...fromRun, ...fromLoad, ...fromMemory];
}

/** For example "Ran 2 of 3 operators. Left out: Blur (it is too slow to repeat)." */
function accountOf({ ran, total, leftOut }: OperatorsRun): string {
  const count = `Ran ${ran} of ${total} operator${total === 1 ? '' : 's'}.`;
  if (leftOut.length === 0) return count;
  const named = leftOut.slice(0, mostNamed).map(({ name, why }) => `${name} (${why})`);
  const more = leftOut.length > mostNamed ? `, and ${leftOut.length - mostNamed} more` : '';
  return `${count} Left out: ${named.join(', ')}${more}.`;
}

function whatWasSeen(evidence: CheckEvidence, findings: Finding[]): string | undefined {
  const { name, listed, memory, loadSize = 0 } = evidence;
  const { binary } = listed.file;
  const caveat = binary && profileOf(listed.library.kind)?.host?.checkCaveat?.(binary);
  if (caveat) return caveat;
  if (name === 'load-unload' && listed.library.unload?.isPinned)
    return 'The library stays in memory after it is closed, so this check cannot see what it leaves behind.';
  if (name !== 'memory') return undefined;
  if (findings.some(({ key }) => key.startsWith('growing-leak:run:')))
    return 'Memory was still growing when the time ran out, which may be a cache.';
  const cycle = memory.some((series) => series.cycle === 'session') ? 'session' : 'registration';
  const once = loadSize >= notableLoadSize ? `Allocates ${sizeOf(loadSize)} once at load. ` : '';
  return `${once}No growth of ${sizeOf(smallestLeak[cycle])} or more per ${cycle === 'session' ? 'run or per session' : cycle}.`;
}

function statusOf({ listing, ending }: CheckEvidence, alarm?: Finding): Check['status'] {
  const { status } = listing.library;
  if (status === 'crashed' || status === 'timed-out' || status === 'failed') return status;
  // A crash in an optional step counts once the observer has explained it.
  if (ending.by === 'signal') return 'crashed';
  return alarm ? 'failed' : 'passed';
}

/** If the listing has shown a fault of registration, that is told once, and the check only confirms it. */
function withoutSession({ check, findings }: CheckResult, listed: LibraryEvidence): CheckResult {
  const cause = judgeLibrary(listed).find(
    ({ rule, severity }) => rule === 'invalid-registration' && severity === 'error',
  );
  if (!cause) return { check, findings, stopsRuns: true };
  const others = findings.filter(({ key }) => key !== check.finding);
  return { check: { ...check, finding: cause.key }, findings: [cause, ...others], stopsRuns: true };
}

export function judgeCheck(given: CheckEvidence): CheckResult {
  const [evidence, hints] = excuseClosing(given);
  const { name, listed, listing, operators = { ran: 0, total: 0, leftOut: [] }, caveat } = evidence;
  const findings = [...findingsOf(evidence), ...hints];
  const alarm = findings.find(({ severity }) => severity !== 'info');
  const check = { library: listed.library.path, name, status: statusOf(evidence, alarm) };
  if (check.status !== 'passed') {
    const reason = alarm?.message ?? `It ended while ${listing.load.step.doing}.`;
    const result = { check: { ...check, reason, finding: alarm?.key }, findings };
    const hasNoSession = name === 'session' && listing.library.status !== 'loaded';
    return hasNoSession ? withoutSession(result, listed) : result;
  }
  const { ran, total } = operators;
  const isAboutRuns = name === 'worker-thread';
  if (ran === 0 && (total > 0 || isAboutRuns))
    return { check: { ...check, status: 'skipped', reason: accountOf(operators) }, findings };
  const account = (isAboutRuns || ran < total) && accountOf(operators);
  const seen = !isAboutRuns && whatWasSeen(evidence, findings);
  const reason = [account, seen, caveat].filter(Boolean).join(' ') || undefined;
  return { check: { ...check, reason }, findings };
}
