import type { Borrowed, Dangling } from '../data/source-facts';
import type { Rule } from './rule';
import { aboutFact } from './verdicts/about-source';

/** What the owner and the borrower are called, and why the one must outlive the other. */
const wording: Record<Borrowed, { owner: string; borrower: string; reason: string }> = {
  buffer: {
    owner: 'buffer',
    borrower: 'a tensor over it',
    reason: 'The tensor does not copy the data, so results can be wrong with no error.',
  },
  name: {
    owner: 'string',
    borrower: 'a name that points into it',
    reason: 'The name is then read from freed memory.',
  },
  path: {
    owner: 'string',
    borrower: 'a model path that points into it',
    reason: 'The path is then read from freed memory.',
  },
  view: {
    owner: 'TypeInfo',
    borrower: 'a view of it',
    reason: 'The view owns nothing, so shapes and types are read from freed memory.',
  },
  data: {
    owner: 'tensor',
    borrower: 'a pointer to its data',
    reason: 'The data is freed with the tensor, so results can be wrong with no error.',
  },
  allocation: {
    owner: 'allocator',
    borrower: 'a tensor that it allocated',
    reason: 'The tensor gives its data back through the allocator, which can crash.',
  },
  api: {
    owner: 'OrtApi copy',
    borrower: 'a reference to it',
    reason: 'A call through the reference can crash.',
  },
};

const endings: Record<Dangling['ending'], string> = {
  scope: 'is destroyed at the end of its block',
  temporary: 'is a temporary that is destroyed at the end of this statement',
  argument: 'is a by-value argument that is destroyed when the function returns',
  member: 'is destroyed with its object',
  freed: 'is freed here',
  replaced: 'is replaced here',
  grown: 'moves when its vector grows here',
};

const outcomes: Record<Dangling['outcome'], string> = {
  used: 'is used afterwards',
  returned: 'is returned',
  kept: 'is kept',
  destroyed: 'is destroyed later',
};

/** What to do when the borrower is returned, and so outlives every local variable. */
const remediesForResult: Partial<Record<Borrowed, string>> = {
  buffer:
    'Let the caller own the buffer, or copy the data into a tensor that the runtime allocates',
  name: 'Return a std::string',
  path: 'Return a std::string',
  view: 'Return the TypeInfo, or the shape itself',
  allocation: 'Keep the allocator and its session for longer than the tensor',
};

function remedyFor({ borrowed, ending, outcome }: Dangling): string {
  if (ending === 'freed') return 'Free it after the last use';
  if (ending === 'replaced') return 'Replace it after the last use';
  const forResult = outcome === 'returned' && ending !== 'argument' && remediesForResult[borrowed];
  if (forResult) return forResult;
  if (borrowed === 'allocation') return 'Let the allocator and its session outlive the tensor';
  if (ending === 'argument') return 'Take the argument by reference';
  if (ending === 'grown')
    return 'Fill the vector before you take pointers, or reserve its size first';
  if (borrowed === 'data' && outcome !== 'used')
    return 'Copy the data, or keep the tensor with the pointer';
  const place = ending === 'temporary' && outcome === 'used' ? ' in a variable' : '';
  return `Keep the ${wording[borrowed].owner}${place} until after the last use`;
}

export const danglingPointer: Rule = {
  id: 'dangling-pointer',
  summary: 'A buffer, name, view or path is used after its owner is gone.',
  source(fact) {
    if (fact.kind !== 'dangling') return [];
    const { ending, outcome, uncertain } = fact;
    const { owner, borrower, reason } = wording[fact.borrowed];
    const subject = !fact.owner
      ? `The ${owner}`
      : ending === 'grown' || (fact.borrowed === 'data' && fact.isContainer)
        ? `The ${owner} in '${fact.owner}'`
        : `The ${owner} '${fact.owner}'`;
    const doubt = uncertain ? ' This is safe only if copies of its class share their data.' : '';
    const message = `${subject} ${endings[ending]}, but ${borrower} ${outcomes[outcome]}. ${reason}${doubt} ${remedyFor(fact)}.`;
    const isLatent = uncertain || outcome === 'kept' || outcome === 'destroyed';
    return [
      aboutFact(fact, isLatent ? 'warning' : 'error', message, [
        ['It is borrowed here', fact.borrowedAt],
        [`The ${owner} ends here`, fact.endedAt],
        [`The borrower is ${outcome} here`, fact.outcomeAt],
      ]),
    ];
  },
};
