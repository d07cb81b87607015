import type { Rule } from './rule';

export const wrongResult: Rule = {
  id: 'wrong-result',
  summary: 'An output differs from the expected one.',
};
