// Puts together what an operator's kernel and its shape inference ask for.
import type { Attempt, Learnt } from '../../../data/attribute-search';
import type { AttributeType, UnknownAttributes } from '../../../data/operator';
import { Attempts } from './attempts';
import type { Tried } from './attempts';
import { mostNames } from './node';
import { searchAttributes } from './search';
import { isTrait, usualValue } from './values';
import type { Plan } from './values';

/** The functions of an operator that can read attributes. */
export type Reader = 'kernel' | 'shape inference';

export interface Question {
  reader: Reader;
  plan: Plan;
}

export interface Lesson {
  learnt: Learnt;
  /** How the attempt ended that is the reason why nothing was learnt. */
  failedBy?: Attempt['outcome'];
}

interface Means {
  wordsNear: (name: string) => string[];
  costOf: (attempt: Attempt) => number;
}

const longestMessage = 200;

function reasonOf(reader: Reader, { outcome, text = '', asks }: Attempt, isRepeat = false): string {
  const does = {
    accepted: 'succeeds',
    refused: 'fails',
    aborted: 'throws or aborts',
    crashed: 'crashes',
    exited: 'ends the process',
    hung: 'does not return in time',
    unanswered: 'needs a real runtime',
  }[outcome];
  const usually = asks.length > 0 ? ' with the values that Opvet makes up' : '';
  const when = isRepeat ? ' when it is tried again' : usually;
  const message = text.replace(/\s+/g, ' ').trim().slice(0, longestMessage);
  const subject = reader === 'kernel' ? 'creating its kernel' : `its ${reader}`;
  return `${subject} ${does}${when}${message && ` (${message})`}`;
}

function typed(types: Map<string, AttributeType[]>): UnknownAttributes['seen'] {
  return [...types].flatMap(([name, [type, ...otherTypes]]) =>
    type ? { name, type, ...(otherTypes.length > 0 && { otherTypes }) } : [],
  );
}

function valuesGiven({ asks, plan }: Tried) {
  return asks.flatMap(({ name, type, isGiven }) =>
    type && isGiven && !isTrait(name)
      ? [[name, (plan.get(name) ?? usualValue(name, type)).value] as const]
      : [],
  );
}

export function* learn(readers: Reader[], means: Means): Generator<Question, Lesson, Attempt> {
  const types = new Map<string, AttributeType[]>();
  const required = new Set<string>();
  const values: ReturnType<typeof valuesGiven> = [];
  let mayAskLater = false;
  const acceptedValues = () => (values.length > 0 ? Object.fromEntries(values) : undefined);
  const unknown = (reason: string, failedBy?: Attempt['outcome']) => ({
    learnt: { unknownAttributes: { reason, seen: typed(types) }, acceptedValues: acceptedValues() },
    failedBy,
  });

  for (const reader of readers) {
    const attempts = new Attempts(means.costOf);
    const search = searchAttributes({ attempts, wordsNear: means.wordsNear });
    let next = search.next();
    while (!next.done) next = search.next(yield { reader, plan: next.value });

    for (const [name, own] of attempts.types)
      if (!isTrait(name)) types.set(name, [...new Set([...(types.get(name) ?? []), ...own])]);
    const verdict = next.value;
    if (attempts.unanswered !== undefined)
      return unknown(`its ${reader} calls ${attempts.unanswered}`, 'unanswered');
    if ('failure' in verdict)
      return unknown(reasonOf(reader, verdict.failure, verdict.isRepeat), verdict.failure.outcome);
    if (attempts.types.size >= mostNames)
      return unknown(`it asks for ${mostNames} or more, which is Opvet's limit`);
    mayAskLater ||= verdict.least.mayAskLater === true;
    for (const name of verdict.required) required.add(name);
    values.unshift(...valuesGiven(verdict.least));
  }

  // "None" would be a wrong answer for a kernel that reads them all later.
  if (mayAskLater && types.size === 0)
    return unknown('its kernel keeps a copy of its OrtKernelInfo, and may read them as it runs');
  const [untyped] = [...types].find(([, own]) => own.length === 0) ?? [];
  if (untyped !== undefined)
    return unknown(`its shape inference looks up "${untyped}", and Opvet could not tell the type`);
  const attributes = typed(types).map(({ name, type, otherTypes }) => ({
    name,
    type,
    required: required.has(name),
    otherTypes,
  }));
  return { learnt: { attributes, acceptedValues: acceptedValues() } };
}
