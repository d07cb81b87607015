import type { Rule } from './rule';

export const kernelOutput: Rule = {
  id: 'kernel-output',
  summary: 'An output is not made, is partly unwritten, or contradicts shape inference.',
};
