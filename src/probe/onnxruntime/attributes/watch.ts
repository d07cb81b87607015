// Takes each operator through its attempts, and goes on after those that do not return.
import type { Attempt, AttributeOrder } from '../../../data/attribute-search';
import type { Carrier } from '../../../runtimes/onnxruntime/carrier';
import type { OrtJob } from '../../../runtimes/onnxruntime/job';
import type { OrtOperator } from '../../../runtimes/onnxruntime/operator';
import { record } from '../../journal';
import { raw } from '../../native';
import type { Pointer } from '../../native';
import { exitNow } from '../../system/containment';
import { exceptionReader } from '../../system/exception-text';
import { catchFaults, isAnswering, watchdog } from '../../system/faults';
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
  /** As in the order, for an operator that has ended a child before. */
  faults?: Record<string, Attempt>;
}

type Work<Result> = Generator<Question & { subject: Subject }, Result, Attempt>;

/** Each fault keeps some stack. Past this many, the next operator gets a new child. */
const mostFaults = 500;
/** Against a budget of 400: a few dozen new children, or one more wait. */
const costs = { newChild: 16, hang: 400 };
const madeUpInfoSize = 4096;

function wearOut(): never {
  record({ type: 'worn-out' });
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
  let faultCount = 0;
  let node: MadeUpNode;
  let onFault: (attempt: Attempt) => Attempt = exitNow;

  function* study(subject: Subject): Work<void> {
    const { index, address, faults } = subject;
    const readers = readersOf(address);
    if (readers.length === 0) return record({ type: 'attributes', operator: index, learnt: {} });
    const costOf = ({ outcome }: Attempt) => {
      if (outcome === 'hung') return costs.hang;
      return faults && outcome !== 'accepted' && outcome !== 'refused' ? costs.newChild : 1;
    };
    const lesson = learn(readers, { wordsNear, costOf });
    let next = lesson.next();
    for (let made = 0, mustTell = true; !next.done; made++) {
      if (mustTell && (made > 0 || faultCount > 0)) {
        record({ type: 'attempting', operator: index });
        mustTell = false;
      }
      next = lesson.next(yield { ...next.value, subject });
    }
    const { learnt, failedBy } = next.value;
    const needsHost = failedBy === 'unanswered' || undefined;
    record({ type: 'attributes', operator: index, learnt, needsHost });
    if (faultCount > mostFaults || (failedBy === 'crashed' && order.isolatesCrashes)) wearOut();
  }

  function* studyAll(): Work<void> {
    for (const [turn, index] of (order.operators ?? [...listed.keys()]).entries()) {
      const { operator, address } = listed[index] ?? {};
      if (!operator || !address) {
        record({ type: 'attributes', operator: index, learnt: {} });
        continue;
      }
      const info = realInfo?.(order.hostInputs?.[turn] as Carrier) ?? madeUpInfo;
      yield* study({
        index,
        operator,
        address,
        info,
        faults: turn === 0 ? order.faults : undefined,
      });
    }
  }

  function attempt({ subject, reader, plan }: Question & { subject: Subject }): Attempt {
    const { operator, address, info, faults } = subject;
    const key = faults && reader + keyOf(plan);
    const known = key && faults[key];
    if (known) return known;
    if (key) record({ type: 'attempt', key });
    node = new MadeUpNode(operator, plan, faults && ((ask) => record({ type: 'ask', ask })));
    const ended = (result: Omit<Attempt, 'asks'>): Attempt => {
      const { unanswered: text, asks } = node;
      const whole: Attempt = text ? { outcome: 'unanswered', text, asks } : { ...result, asks };
      if (key) record({ type: 'attempt-ended', attempt: whole });
      return whole;
    };
    onFault = (fault) => {
      const whole = ended(fault);
      return key ? exitNow() : whole;
    };
    allowMoreTime();
    const { kernel, ...result } = callReader(api, address, reader, info);
    const whole = ended(result);
    // What KernelDestroy does says nothing of the attributes.
    onFault = () => whole;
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
    faultCount++;
    const text = handle !== exitNow && outcome === 'aborted' ? exceptionText() : undefined;
    return goOn(handle({ outcome, text, asks: [] }));
  });
  return goOn();
}
