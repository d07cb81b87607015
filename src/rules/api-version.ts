import type { Rule } from './rule';

/** Each runtime judges this from its own version numbers. */
export const apiVersion: Rule = {
  id: 'api-version',
  summary: "The plugin is built for a newer ONNX Runtime API than the runtime's.",
};
