import type { Rule } from './rule';

/** Each runtime judges this from its own version numbers. */
export const apiVersion: Rule = {
  id: 'api-version',
  summary: 'The plugin is built for a newer API than its runtime or server has.',
};
