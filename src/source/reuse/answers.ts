// The questions that work on one file may ask about the project. A result holds for as long as
// each question that it asked gets the same answer, and "there is none" is an answer too.
import { createHash } from 'node:crypto';
import { cached } from '../cached';
import type { Catalog } from '../choose/catalog';
import type { ChosenFiles } from './chosen-files';

export interface Answer {
  topic: Topic;
  /** A path, a word or a key of `Symbols`, or several that `subjectOf` has joined. */
  subject: string;
  reply: string;
}

export interface Founded<Result> {
  result: Result;
  basis: Answer[];
}

export type Topic = keyof ReturnType<typeof repliesOf>;

export const subjectOf = (...parts: string[]) => parts.join('\0');

export const fingerprintOf = (text: string) => createHash('sha1').update(text).digest('base64');

function repliesOf(catalog: Catalog, chosen: ChosenFiles) {
  return {
    filesMentioning: (word = '') => catalog.filesMentioning(word),
    closure: (file = '') => catalog.closure(file),
    closureMentions: (file = '', ...words: string[]) => [catalog.closureMentions(file, words)],
    mayServe: (definer = '', user = '') => [catalog.mayServe(definer, user)],
    includersOf: (header = '') => catalog.includersOf(header),
    missingIncludes: (file = '') => catalog.missingIncludes(file),
    implementationsOf: (header = '') => catalog.implementationsOf(header),
    text: (file = '') => [chosen.fingerprintOf(file)],
    includedTexts: (file = '') =>
      chosen.inOrder(catalog.closure(file)).flatMap((each) => [each, chosen.fingerprintOf(each)]),
    definers: (key = '') => chosen.definersOf(key),
    definersIncluding: (key = '', header = '') =>
      chosen.definersOf(key).filter((file) => catalog.closure(file).has(header)),
    hasFew: (key = '', most = '') => [chosen.countOf(key) <= Number(most)],
    wrapper: (name = '') => [chosen.wrapperNames.has(name)],
    wrappersIn: (file = '') => chosen.wrappersIn(file),
  };
}

/** The answers for one state of a project. Each is worked out once, and shared by all that rest on it. */
export class Answers {
  private readonly known = new Map<Topic, Map<string, Answer>>();
  private readonly replies: Record<Topic, (...parts: string[]) => Iterable<unknown>>;

  constructor(catalog: Catalog, chosen: ChosenFiles) {
    this.replies = repliesOf(catalog, chosen);
  }

  to(topic: Topic, subject: string): Answer {
    const known = cached(this.known, topic, () => new Map<string, Answer>());
    return cached(known, subject, () => {
      const whole = [...this.replies[topic](...subject.split('\0'))].join('\0');
      return { topic, subject, reply: whole.length > 28 ? `#${fingerprintOf(whole)}` : whole };
    });
  }

  /** An earlier result, if it still holds. */
  confirm<Result>(earlier: Founded<Result> | undefined): Founded<Result> | undefined {
    if (!earlier) return undefined;
    const basis: Answer[] = [];
    for (const { topic, subject, reply } of earlier.basis) {
      const answer = this.to(topic, subject);
      if (answer.reply !== reply) return undefined;
      basis.push(answer);
    }
    return { result: earlier.result, basis };
  }
}
