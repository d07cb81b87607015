import { isOrtOperator } from '../data/library';
import { aboutLibrary } from './verdicts/about-library';
import type { Rule } from './rule';

/** Later releases accept an operator that declares a newer version than their own. */
const lastStrictApi = 24;

export const apiVersion: Rule = {
  id: 'api-version',
  summary: "The plugin is built for a newer ONNX Runtime API than the runtime's.",
  library(evidence) {
    const { runtime, load, library } = evidence;
    if (!runtime || !load) return [];
    const declared = library.operators
      .filter(isOrtOperator)
      .reduce((highest, operator) => Math.max(highest, operator.apiVersion), 0);
    const wanted = load.insistsOnApi ?? (runtime.api <= lastStrictApi ? declared : 0);
    if (wanted <= runtime.api) return [];

    const effect = load.insistsOnApi
      ? 'GetApi returns NULL there'
      : 'Its operators declare that version, and a model that uses one fails to load';
    const predicate = `is built for API ${wanted}; your runtime is ${runtime.release} (${runtime.path}), which goes up to API ${runtime.api}. ${effect}. Build with the headers of 1.${runtime.api} or earlier, or use ONNX Runtime 1.${wanted} or later.`;
    return [aboutLibrary(evidence, runtime.isNamed ? 'error' : 'warning', predicate)];
  },
};
