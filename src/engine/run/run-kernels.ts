// Runs operators and models with every kernel check. One child takes all the requests, and another
// starts only where a kernel ended the last.
import type { RunRecord, RunTask, Stage } from '../../data/kernel';
import type { LibraryEvidence } from '../../data/library-evidence';
import type { ProbeRecord } from '../../data/probe';
import type { RunRequest, RunResult } from '../../data/run';
import { judgeLibrary } from '../../rules/judge';
import { endsProcess, judgeStartOfRun } from '../../rules/sanitizer';
import { listingOf } from '../load/listing';
import { runChild } from '../load/load-library';
import type { Load } from '../load/load-library';
import type { Outcome } from '../probe/child';
import { tailOf } from '../probe/output-tail';
import { Account } from './kernels/account';
import { findingsOf } from './kernels/evidence';
import { orderOf, otherLibrariesOf, venueOf, withTensorFiles } from './kernels/orders';
import type { Venue } from './kernels/orders';
import { resultOf, skipped } from './kernels/result';

export { debugKernel } from './kernels/debug';

type Failure = Pick<RunResult, 'status' | 'lacks' | 'findings'> & { reason: string };

const isRunRecord = (record: ProbeRecord): record is RunRecord => record.type.startsWith('run-');

/** Why a child ended before it reached a kernel. */
function failureToStart(
  load: Load,
  listed: LibraryEvidence,
  venue: Venue,
  outcome: Outcome,
): Failure {
  const listing = listingOf(load.library, outcome);
  const reason = venue.whyHostFailed?.(listing.load);
  if (reason !== undefined) return { status: 'skipped', reason, lacks: 'runtime', findings: [] };
  const findings = judgeLibrary({ ...listed, ...listing }).filter(
    ({ severity }) => severity === 'error',
  );
  const { by } = outcome.ending;
  return {
    status: by === 'finishing' ? 'failed' : by === 'deadline' ? 'timed-out' : 'crashed',
    reason: findings[0]?.message ?? 'The library did not register with the runtime.',
    findings,
  };
}

/** Gives each record to the account of its request. Returns the first account if the child got nowhere with it. */
function readOutcome(
  { records, sections, sanitized, ending }: Outcome,
  batch: Account[],
): Account | undefined {
  let [position, stages] = [0, 0];
  let last: { stage: Stage; output: string; isExplained: boolean } | undefined;
  for (const record of records.filter(isRunRecord)) {
    const account = batch[position];
    account?.add(record);
    // A sanitizer reports a line only once in a process, so the later requests would seem sound.
    if (record.type === 'run-end' && account?.reports.length) return undefined;
    if (record.type === 'run-end') [position, last] = [position + 1, undefined];
    if (record.type !== 'run-stage') continue;
    const output = sections[++stages] ?? '';
    account?.hear(output);
    const reports = sanitized.filter(({ after }) => after === record);
    account?.reports.push(...reports.map((report) => ({ stage: record.stage, report })));
    last = { stage: record.stage, output, isExplained: reports.some(endsProcess) };
  }
  const account = batch[position];
  if (account && last && ending.by !== 'finishing')
    account.interrupt(ending, tailOf(last.output), {
      isFirst: position === 0,
      isExplained: last.isExplained,
    });
  else if (account && position === 0) return account;
  return undefined;
}

/** One result for each request, in order. `onResult` is told of each as soon as its child has ended. */
export async function runKernels(
  load: Load,
  listed: LibraryEvidence,
  requests: RunRequest[],
  onResult?: (result: RunResult, index: number) => void,
): Promise<RunResult[]> {
  const library = listed.library.path;
  const results: RunResult[] = [];
  const give = (index: number, result: RunResult) => {
    results[index] = result;
    onResult?.(result, index);
  };
  const venue = await venueOf(load, listed);
  const runnable = [...requests.entries()].filter(([index, request]) => {
    const reason = 'reason' in venue ? venue.reason : venue.runner.excuse(request);
    const lacks = 'reason' in venue ? venue.lacks : undefined;
    if (reason !== undefined)
      give(index, skipped(library, request, { reason, ...(lacks && { lacks }) }));
    return reason === undefined;
  });
  if ('reason' in venue || runnable.length === 0) return results;

  await withTensorFiles(async (files) => {
    let pending = runnable.map(([index, request]) => ({
      index,
      request,
      account: new Account(orderOf(request, index, venue.runner, files)),
      otherLibraries: otherLibrariesOf(request, load),
    }));
    let mostInChild = Infinity;
    for (let first; (first = pending[0]);) {
      const { otherLibraries } = first;
      const batch = pending
        .filter((each) => JSON.stringify(each.otherLibraries) === JSON.stringify(otherLibraries))
        .slice(0, mostInChild);
      const accounts = batch.map(({ account }) => account);
      const orders = accounts.map(({ order }) => order);
      const task: RunTask = { task: 'run', orders, folder: files.folder, otherLibraries };
      const outcome = await runChild(load, { task, host: venue.host });

      if (readOutcome(outcome, accounts)) {
        const [limit] = outcome.records.flatMap((record) =>
          record.type === 'cannot-check' ? record.reason : [],
        );
        const failure: Failure = limit
          ? { status: 'skipped', reason: limit, findings: [] }
          : failureToStart(load, listed, venue, outcome);
        for (const { index, request } of limit ? [first] : batch)
          give(index, { ...skipped(library, request, failure), ...failure });
      }
      const done = batch.filter(({ account, index }) => account.isDone && !results[index]);
      const findings = await findingsOf(
        library,
        done.map(({ request, account }) => [request, account]),
      );
      findings[0]?.unshift(...judgeStartOfRun(outcome.sanitized, listed));
      if (accounts.some(({ reports }) => reports.some((each) => !endsProcess(each.report))))
        mostInChild = 1;
      for (const [at, { index, request, account }] of done.entries())
        give(index, resultOf(library, request, account, findings[at] ?? []));
      pending = pending.filter(({ index }) => !results[index]);
    }
  });
  return results;
}
