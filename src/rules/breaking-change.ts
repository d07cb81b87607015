import type { Change, ChangeSubject } from '../data/change';
import type { Rule, Verdict } from './rule';

const effects: Record<ChangeSubject, string> = {
  library: 'A host that loaded the old build cannot rely on this one.',
  operator: 'A model or a caller that relies on that stops working.',
  domain: 'A model that uses it stops working.',
  partitioner: 'A call to optimize_for that names it fails.',
  strategy: 'What it selected is no longer partitioned.',
  pass: 'A call to optimize_for that names it fails.',
  hook: 'A server that called it no longer does.',
  provider: 'A session that asks for it cannot be made.',
  fallback: 'Operators with no kernel of their own for that key stop working.',
  gpu: 'Its kernels no longer start on those GPUs.',
  host: 'Users with an older one cannot load the new build.',
  result: 'Users of the old build no longer get what they did.',
};

function verdictOf({ subject, operator, about, message, library, savedIn }: Change): Verdict {
  return {
    about: `${subject}:${operator}:${about}`,
    severity: 'error',
    message: `${message} ${effects[subject]}`,
    location: { path: savedIn ?? library },
    related: [],
    ...(subject === 'operator' && { operator }),
  };
}

export const breakingChange: Rule = {
  id: 'breaking-change',
  summary: 'A new build drops or narrows what the old one offered.',
  changes: (changes) => changes.filter(({ breaking }) => breaking).map(verdictOf),
};
