// Decides which arm of a branch a run takes.
import { lendingWords, readingWords } from '../apis/onnxruntime-loans';
import {
  hasAny,
  longLivedClasses,
  makesResource,
  runtimeAcquires,
  runtimeClasses,
  runtimeReleases,
} from '../apis/queries';
import { libraryCloses, libraryOpens } from '../apis/system';
import { cached } from '../cached';
import { wordsIn } from '../read/mask';
import type { Statement } from '../syntax/syntax';
import { nameOf } from '../syntax/walk';
import { endsProcess } from './calls/standard';
import { isTracked } from './cells';
import type { Outcome } from './conditions';
import { hasLoans } from './loans/following';
import { localCell } from './names';
import type { Run } from './run';
import { skipsSetUp } from './set-up';
import type { Comparable } from './values';

export interface Branch {
  /** What identifies it from one run to the next. */
  identity: object;
  then: Statement[];
  otherwise: Statement[];
  test: (preferred: (value: Comparable) => boolean) => Outcome;
}

const knownWords = [libraryOpens, libraryCloses, runtimeAcquires, runtimeReleases, runtimeClasses];

const wordCache = new WeakMap<Statement, Set<string>>();

function wordsOf(run: Run, statement: Statement): Set<string> {
  const { start, end } = statement.span;
  return cached(wordCache, statement, () =>
    wordsIn(run.frame.definition.unit.code.slice(start, end)),
  );
}

/** Whether a statement names something that bears on a lifetime. */
export function matters(run: Run, statement: Statement): boolean {
  const words = wordsOf(run, statement);
  if (run.followsLoans)
    return (
      hasAny(words, lendingWords, readingWords, longLivedClasses) ||
      words.has('c_str') ||
      [...words].some((word) => hasLoans(localCell(run, word)))
    );
  return (
    hasAny(words, ...knownWords) ||
    skipsSetUp(run, words) ||
    [...words].some(
      (word) =>
        run.program.isWrapper(word, run.frame.definition.unit) || isTracked(localCell(run, word)),
    )
  );
}

/** Takes a branch, and runs `follow` under whatever was guessed on the way. */
export function takeBranch<Result>(
  run: Run,
  branch: Branch,
  follow: (holds: boolean) => Result,
): Result {
  const { identity, then, otherwise } = branch;
  const [thenLeaves, otherwiseLeaves] = [leaves(then), leaves(otherwise)];
  const staying = thenLeaves === otherwiseLeaves ? undefined : otherwiseLeaves;
  let onStatus = false as boolean;
  const { holds, guesses } = branch.test(({ isStatus }) => {
    if (!isStatus) return run.path.preferredArm(identity, staying);
    // A status that went through unseen code: the arm that cleans up or tries again is the failure.
    onStatus = true;
    return staying ?? !then.some((statement) => recovers(run, statement));
  });
  if (guesses.length === 0 || onStatus)
    for (const statement of holds ? otherwise : then) run.program.ruledOut.add(statement);
  if (guesses.length === 0) return follow(holds);

  const isRoot = run.trail.length === 0;
  const [other, otherLeaves] = holds ? [otherwise, otherwiseLeaves] : [then, thenLeaves];
  // A callee that gives up is not followed, for its caller would go on as if it had not.
  const isOpen = !onStatus && (!otherLeaves || staying === undefined || isRoot);
  run.path.took(
    identity,
    holds,
    () => isOpen && other.some((statement) => matters(run, statement)),
  );
  run.path.usedDefaultArm ||= staying === undefined;
  run.path.bailedOut ||=
    staying !== undefined && holds !== staying && !endsLoopRound(holds ? then : otherwise);

  const changesBefore = run.changes;
  run.guesses.push(...guesses);
  const result = follow(holds);
  run.guesses.length -= guesses.length;
  if (isOpen && !otherLeaves && run.changes > changesBefore) run.path.vary(identity, holds);
  return result;
}

function recovers(run: Run, statement: Statement): boolean {
  const words = wordsOf(run, statement);
  return hasAny(words, libraryCloses, runtimeReleases) || makesResource(words, 'processWide');
}

function lastOf(statements: Statement[]): Statement | undefined {
  const last = statements.at(-1);
  return last?.kind === 'block' ? lastOf(last.statements) : last;
}

function endsLoopRound(statements: Statement[]): boolean {
  return /^(break|continue)$/.test(lastOf(statements)?.kind ?? '');
}

function leaves(statements: Statement[]): boolean {
  const last = lastOf(statements);
  if (last?.kind !== 'expression')
    return /^(return|goto|throw|break|continue)$/.test(last?.kind ?? '');
  const name = last.expression.kind === 'call' ? nameOf(last.expression.callee) : '';
  return endsProcess.test(name) || /(^|_)THROW(_[A-Z]+)?$/.test(name.replace(/_IF.*/, '_if'));
}
