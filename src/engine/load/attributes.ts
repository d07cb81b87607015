// Sees the learning of attributes through, in as many children as kernels end.
import type { Attempt, AttributeOrder, Faults } from '../../data/attribute-search';
import type { Ending } from '../../data/library-evidence';
import type { Operator } from '../../data/operator';
import { howToSet } from '../../data/setting-names';
import type { HostLibrary } from '../../runtimes/host';
import type { Outcome } from '../probe/child';
import { ofType, splitAtListed } from './listing';

export interface Learning {
  /** What the child of the listing journalled after it, if it went on to the attributes. */
  begun?: Outcome;
  /** The user's timeout, which all the children share, and when it began to run. */
  seconds: number;
  started: number;
  /** The real host that registration needed, and the one that there is. */
  listedWith?: HostLibrary;
  found?: HostLibrary;
  hostInputs: (operators: Operator[]) => Promise<unknown[]>;
  run: (order: AttributeOrder, host: HostLibrary | undefined, seconds: number) => Promise<Outcome>;
}

/** An attempt has this share of the timeout, and half as long after each operator that hangs. */
const patience = { share: 1 / 15, leastAtFirst: 1, least: 0.25 };
const mostIsolatedCrashes = 8;

export function firstOrder(timeout: number, hangs = 0): AttributeOrder {
  const atFirst = Math.max(timeout * patience.share, patience.leastAtFirst);
  const seconds = Math.min(Math.max(atFirst / 2 ** hangs, patience.least), 3600);
  return { seconds, isolatesCrashes: true };
}

function outcomeOf(ending: Ending): Attempt['outcome'] {
  if (ending.by === 'signal') return ending.signal === 'SIGALRM' ? 'hung' : 'crashed';
  // That is all that a timer on Windows can end a process with.
  return process.platform === 'win32' && ending.by === 'exit' && ending.code === 1
    ? 'hung'
    : 'exited';
}

/** The attempt that was under way, or had just failed, when a child ended. */
function lastAttempt({ records, ending }: Outcome): [key: string, Attempt] | undefined {
  const at = records.findLastIndex(({ type }) => type === 'attempt');
  const begun = records[at];
  if (begun?.type !== 'attempt') return undefined;
  const since = records.slice(at);
  const asks = ofType(since, 'ask').map(({ ask }) => ask);
  const [ended] = ofType(since, 'attempt-ended');
  return [begun.key, ended?.attempt ?? { asks, outcome: outcomeOf(ending) }];
}

function giveUp(operators: Operator[], indexes: number[], reason: string): void {
  for (const operator of indexes.map((index) => operators[index]))
    if (operator)
      operator.unknownAttributes = { reason, seen: operator.unknownAttributes?.seen ?? [] };
}

/** Gives the operators that called a host function which was not there. */
async function learnWith(
  host: HostLibrary | undefined,
  wanted: number[],
  operators: Operator[],
  learning: Learning,
): Promise<number[]> {
  const needHost: number[] = [];
  let { begun: outcome } = learning;
  let left = wanted;
  let [faults, isCareful]: [Faults, boolean] = [{}, false];
  let [hangs, children] = [0, 0];

  async function runNext(): Promise<Outcome | string> {
    const seconds = learning.seconds - (performance.now() - learning.started) / 1000;
    const outOfTime = `the time ran out, which ${howToSet('timeoutSeconds')} sets`;
    if (seconds <= 0) return outOfTime;
    const order = {
      ...firstOrder(learning.seconds, hangs),
      isolatesCrashes: ++children < mostIsolatedCrashes,
      operators: left,
      faults,
      isCareful,
      hostInputs: host && (await learning.hostInputs(left.flatMap((at) => operators[at] ?? []))),
    };
    const [listing, rest] = splitAtListed(await learning.run(order, host, seconds));
    if (listing.ending.by === 'deadline') return outOfTime;
    const again = ofType(listing.records, 'operator');
    const isSame = left.every((at) => again[at]?.operator.name === operators[at]?.name);
    return rest && isSame ? rest : 'the library does not register the same operators each time';
  }

  while (left.length > 0) {
    const next = outcome ?? (await runNext());
    outcome = undefined;
    if (typeof next === 'string') {
      giveUp(operators, left, next);
      break;
    }
    const answers = ofType(next.records, 'attributes');
    for (const { operator: index, learnt, needsHost } of answers) {
      const operator = operators[index];
      if (learnt.attributes) delete operator?.unknownAttributes;
      if (operator) Object.assign(operator, learnt);
      if (needsHost) needHost.push(index);
    }
    left = left.slice(answers.length);
    if (answers.length > 0) [faults, isCareful] = [{}, false];
    const [wornOut] = ofType(next.records, 'worn-out');
    Object.assign(faults, wornOut?.faults);
    if (wornOut || next.ending.by === 'deadline' || left.length === 0) continue;

    const hasHung = outcomeOf(next.ending) === 'hung';
    const wasFirstAttempt = ofType(next.records, 'attempting').at(-1)?.operator !== left[0];
    const fault = isCareful && lastAttempt(next);
    if (hasHung) hangs++;
    if (fault && !faults[fault[0]]) {
      faults[fault[0]] = fault[1];
    } else if (!isCareful && !(hasHung && wasFirstAttempt)) {
      isCareful = true;
    } else {
      const does = hasHung ? 'does not return in time' : 'ends the process';
      giveUp(operators, left.slice(0, 1), `creating its kernel ${does}`);
      left = left.slice(1);
      [faults, isCareful] = [{}, false];
    }
  }
  return needHost;
}

/** Fills in each operator's `attributes`, or its `unknownAttributes`. */
export async function learnAttributes(operators: Operator[], learning: Learning): Promise<void> {
  const { listedWith, found } = learning;
  const needHost = await learnWith(listedWith, [...operators.keys()], operators, learning);
  if (listedWith || needHost.length === 0) return;
  if (found) await learnWith(found, needHost, operators, { ...learning, begun: undefined });
  for (const unknown of needHost.map((index) => operators[index]?.unknownAttributes))
    if (unknown && !found)
      unknown.reason += `, which needs a real runtime. Name one with ${howToSet('runtime')}`;
}
