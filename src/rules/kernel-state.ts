import type { Rule } from './rule';

export const kernelState: Rule = {
  id: 'kernel-state',
  summary: 'A result depends on an earlier run, or on a run at the same time.',
};
