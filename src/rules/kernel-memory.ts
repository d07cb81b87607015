import type { Rule } from './rule';

export const kernelMemory: Rule = {
  id: 'kernel-memory',
  summary: 'A kernel reads or writes outside its tensors, or writes to an input.',
};
