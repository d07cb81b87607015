import type { Severity } from '../model/finding';
import type { EnvOverlap } from '../model/source-facts';
import type { Rule } from './rule';
import { doubleEnvInRun } from './run/double-env';
import { aboutFact } from './source-verdicts';

function explain({ unmatched, ignored, replacesDefault }: EnvOverlap): [Severity, string] {
  const lost = `${ignored.join(' and ')} ${ignored.length > 1 || ignored[0] === 'thread pools' ? 'are' : 'is'} ignored`;
  if (unmatched) {
    return [
      'warning',
      'The Env is created a second time, and one of the two references is never released. It then outlives the providers and callbacks that it points to, which can crash or hang at exit. Create it once, or release it once for each create.',
    ];
  }
  if (ignored.length === 0) {
    return [
      'info',
      'Another Env is alive here. Both are references to the same one, so one would do.',
    ];
  }
  if (replacesDefault) {
    return [
      ignored.join() === 'log level' ? 'info' : 'warning',
      `This Env's ${lost}, because the default-constructed Env that it replaces is still alive. Initialise the variable with these arguments, or with nullptr.`,
    ];
  }
  return [
    'warning',
    `This Env's ${lost}, because an Env already exists and a process has only one. Give the settings to the first create.`,
  ];
}

export const doubleEnv: Rule = {
  id: 'double-env',
  summary: 'The Env is created twice, with a release missing or settings ignored.',
  run: doubleEnvInRun,
  source: (fact) =>
    fact.kind === 'env-overlap'
      ? [
          aboutFact(
            fact,
            ...explain(fact),
            fact.earlier.map((place) => ['The Env is first created here', place]),
          ),
        ]
      : [],
};
