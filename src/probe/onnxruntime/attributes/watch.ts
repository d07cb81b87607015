// Takes each operator through its attempts, and goes on after those that do not return.
import type { Attempt, AttributeOrder, Faults } from '../../../data/attribute-search';
import type { Carrier } from '../../../runtimes/onnxruntime/carrier';
import type { OrtJob } from '../../../runtimes/onnxruntime/job';
import type { OrtOperator } from '../../../runtimes/onnxruntime/operator';
import { record } from '../../journal';
import { raw } from '../../native';
import type { Pointer } from '../../native';
import { exitNow } from '../../system/containment';
import { exceptionReader } from '../../system/exception-text';
import { canOutliveMore, catchFaults, isAnswering, watchdog } from '../../system/faults';
import type { Registered, StartedCustomOps } from '../custom-ops';
import { divertUnsupported } from '../imitation';
import { inferenceAnswers, kernelAnswers } from './answers';
import { callReader, destroyKernel, readersOf } from './call-reader';
import { imitatedObjects } from './imitated-objects';
import { learn } from './learn';
import type { Question } from './learn';
import { MadeUpNode } from './node';
import { realInfoMaker } from './real-info';
import { install } from './table';
import { keyOf } from './values';
import { neighbourWords } from './words';

interface Subject {
  index: number;
  operator: OrtOperator;
  address: Pointer;
  info: Pointer;
  faults: Faults;
  isCareful: boolean;
}

type Work<Result> = Generator<Question & { subject: Subject }, Result, Attempt>;

/** Against a budget of 400: a few dozen new children, or one more wait. */
const costs = { fault: 2, newChild: 16, hang: 400 };
/** A slow kernel gets about 4 s. Shorter times are mostly noise, on which no result should depend. */
const slow = { leastMilliseconds: 50, costPerMillisecond: 0.1 };
const madeUpInfoSize = 4096;

function costOf({ outcome }: Attempt, isCareful: boolean, milliseconds: number): number {
  if (outcome === 'hung') return costs.hang;
  if (milliseconds > slow.leastMilliseconds) return milliseconds * slow.costPerMillisecond;
  if (outcome === 'accepted' || outcome === 'refused') return 1;
  return isCareful ? costs.newChild : costs.fault;
}

function wearOut(faults: Faults): never {
  record({ type: 'worn-out', faults });
  exitNow();
}

export function watchKernels(
  job: OrtJob,
  order: AttributeOrder,
  { host: { api }, plugin }: StartedCustomOps,
  listed: Registered[],
): never {
  const wordsNear = neighbourWords(job.path);
  const exceptionText = exceptionReader(plugin);
  const allowMoreTime = watchdog(order.seconds);
  const madeUpInfo = raw.allocate(madeUpInfoSize);
  const realInfo = job.host === undefined ? undefined : realInfoMaker(job.host, api);
  let hasFaulted = false;
  let node: MadeUpNode;
  let onFault: (fault: Omit<Attempt, 'asks'>) => Attempt = exitNow;

  function* study(subject: Subject): Work<void> {
    const { index, address, isCareful } = subject;
    let milliseconds = 0;
    const lesson = learn(readersOf(address), {
      wordsNear,
      costOf: (each) => costOf(each, isCareful, milliseconds),
    });
    let next = lesson.next();
    for (let made = 0, mustTell = true; !next.done; made++) {
      if (mustTell && (made > 0 || hasFaulted)) {
        record({ type: 'attempting', operator: index });
        mustTell = false;
      }
      const started = performance.now();
      const result = yield { ...next.value, subject };
      milliseconds = performance.now() - started;
      next = lesson.next(result);
    }
    const { learnt, failedBy } = next.value;
    const needsHost = failedBy === 'unanswered' || undefined;
    record({ type: 'attributes', operator: index, learnt, needsHost });
    if (failedBy === 'crashed' && order.isolatesCrashes) wearOut({});
  }

  function* studyAll(): Work<void> {
    for (const [turn, index] of (order.operators ?? [...listed.keys()]).entries()) {
      const { operator, address } = listed[index] ?? {};
      if (!operator || !address || readersOf(address).length === 0) {
        record({ type: 'attributes', operator: index, learnt: {} });
        continue;
      }
      const info = realInfo?.(order.hostInputs?.[turn] as Carrier) ?? madeUpInfo;
      const { faults = {}, isCareful = false } = turn === 0 ? order : {};
      yield* study({ index, operator, address, info, faults, isCareful });
    }
  }

  function attempt({ subject, reader, plan }: Question & { subject: Subject }): Attempt {
    const { operator, address, info, faults, isCareful } = subject;
    const key = reader + keyOf(plan);
    if (faults[key]) return faults[key];
    if (isCareful) record({ type: 'attempt', key });
    node = new MadeUpNode(operator, plan, (ask) => isCareful && record({ type: 'ask', ask }));
    const ended = (result: Omit<Attempt, 'asks'>) => {
      const whole = node.attemptOf(result);
      if (isCareful) record({ type: 'attempt-ended', attempt: whole });
      return whole;
    };
    const outlive = (whole: Attempt) => {
      faults[key] = whole;
      if (isCareful) exitNow();
      return canOutliveMore() ? whole : wearOut(faults);
    };
    onFault = (fault) => outlive(ended(fault));
    allowMoreTime();
    const { kernel, ...result } = callReader(api, address, reader, info);
    const whole = ended(result);
    // What KernelDestroy does says nothing of the attributes.
    onFault = () => outlive(whole);
    if (kernel) destroyKernel(address, kernel);
    return whole;
  }

  const work = studyAll();
  function goOn(last?: Attempt): never {
    let next = last ? work.next(last) : work.next();
    while (!next.done) {
      const result = attempt(next.value);
      onFault = exitNow;
      next = work.next(result);
    }
    record({ type: 'done' });
    exitNow();
  }

  const current = () => node;
  if (!realInfo) install(api, imitatedObjects(api, current));
  install(api, { ...kernelAnswers(api, current), ...inferenceAnswers(api, current) });
  divertUnsupported((call) => (node.unanswered ??= call));
  catchFaults((outcome) => {
    const handle = isAnswering() ? exitNow : onFault;
    onFault = exitNow;
    hasFaulted = true;
    const text = handle !== exitNow && outcome === 'aborted' ? exceptionText() : undefined;
    return goOn(handle({ outcome, text }));
  });
  return goOn();
}
