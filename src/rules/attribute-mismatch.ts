import type { Rule } from './rule';

export const attributeMismatch: Rule = {
  id: 'attribute-mismatch',
  summary: "A model's node lacks a required attribute, or gives one of another type.",
};
