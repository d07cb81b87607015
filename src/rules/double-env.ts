import { exitFateOf, lastTearingDown } from '../data/env-at-exit';
import type { Severity } from '../data/finding';
import { totalOf } from '../data/incident';
import type { Incident, IncidentOf } from '../data/incident';
import type { EnvOverlap, EnvSetting } from '../data/source-facts';
import type { Rule, RunEvidence, Verdict } from './rule';
import { aboutFreedData, isShared } from './verdicts/about-logger';
import { aboutRun, at, envNotes, envStory, list, shortList } from './verdicts/about-run';
import { aboutFact } from './verdicts/about-source';

const verbFor = (settings: EnvSetting[]) =>
  settings.length > 1 || settings[0]?.endsWith('s') ? 'are' : 'is';

function explainOverlap({ unmatched, ignored, replacesDefault }: EnvOverlap): [Severity, string] {
  const lost = `${ignored.join(' and ')} ${verbFor(ignored)} ignored`;
  if (unmatched) {
    return [
      'warning',
      'The Env is created a second time, and one of the two references is never released. It then outlives the providers and callbacks that it points to, which can crash or hang at exit. Create it once, or release it once for each create.',
    ];
  }
  if (ignored.length === 0) {
    return [
      'info',
      'Another Env is alive here. Both are references to the same Env, so one is enough.',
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

function harmAtExit({ providers, runtime }: IncidentOf<'env-left'>): string {
  if (providers.length === 0)
    return 'It then outlives the providers and callbacks that it points to, which can crash or hang at exit.';
  const fate = exitFateOf(runtime);
  const names = list(providers);
  if (fate === 'torn down')
    return `ONNX Runtime ${runtime} tears it down after the globals of ${names} are gone, which crashes or hangs.`;
  if (fate === 'abandoned')
    return `ONNX Runtime ${runtime} then never shuts down ${names}; 1.${lastTearingDown} and earlier crash at exit.`;
  return `${names} is then shut down too late, or never.`;
}

function leftAlive(evidence: RunEvidence, incident: IncidentOf<'env-left'>): Verdict[] {
  const { env, surplus, providers, hasCallbacks } = incident;
  const notes = envNotes(env).toSorted(
    ([, first], [, second]) => Number(second === surplus) - Number(first === surplus),
  );
  if (totalOf(env.creates) > 1 || providers.length > 0) {
    const message = `${envStory(env)} ${harmAtExit(incident)} Release it once for each create.`;
    return [aboutRun(evidence, 'warning', message, notes)];
  }
  // Beside a crash or a callback that is gone, nothing is known to be harmless.
  const isHarm = (other: Incident) =>
    other.crash !== undefined ||
    other.kind === 'logger-data-freed' ||
    (other.kind === 'dangling' && other.holder === 'env');
  if (evidence.others.some(isHarm)) return [];
  const limit = hasCallbacks
    ? 'while its callbacks and their data last, and it has no provider'
    : 'until it has a provider or a callback';
  return [aboutRun(evidence, 'info', `${envStory(env)} That is harmless ${limit}.`, notes)];
}

function ignored(evidence: RunEvidence, incident: IncidentOf<'env-ignored'>): Verdict[] {
  const { first, later, settings, keys, keepsLogger } = incident;
  // The cure for either of these is the cure for this.
  const covers = (other: Incident) =>
    settings.join() === 'logger'
      ? other.kind === 'logger-data-freed' && other.givenAt === first
      : settings.join() === 'log level' &&
        other.kind === 'env-left' &&
        other.surplus === later &&
        totalOf(other.env.creates) > 1;
  if (evidence.others.some(covers)) return [];

  const named = settings.map((each) =>
    each === 'config entries' ? `${each} (${shortList(keys)})` : each,
  );
  const advice =
    keepsLogger && settings.includes('logger')
      ? 'The first logger and its data stay in use until the last release. Create the Env in one place.'
      : 'Give the settings to the first create.';
  const message = `The ${list(named)} asked for${at(later)} ${verbFor(settings)} ignored, because an Env${at(first, ' made at')} already exists and a process has only one. ${advice}`;
  return [
    aboutRun(evidence, 'warning', message, [
      ['The later Env is created', later],
      ['The first Env is created', first],
    ]),
  ];
}

function inRun(evidence: RunEvidence): Verdict[] {
  const { incident } = evidence;
  switch (incident.kind) {
    case 'env-left':
      return leftAlive(evidence, incident);
    case 'env-ignored':
      return ignored(evidence, incident);
    case 'logger-data-freed':
      return isShared(incident) ? [aboutFreedData(evidence, incident)] : [];
    default:
      return [];
  }
}

export const doubleEnv: Rule = {
  id: 'double-env',
  summary: 'The Env is created twice, with a release missing or settings ignored.',
  run: inRun,
  source: (fact) =>
    fact.kind === 'env-overlap'
      ? [
          aboutFact(
            fact,
            ...explainOverlap(fact),
            fact.earlier.map((place) => ['The Env is first created here', place]),
          ),
        ]
      : [],
};
