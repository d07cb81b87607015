import type { Severity } from '../data/finding';
import { isLeftByCrash, totalOf } from '../data/incident';
import type { IncidentOf } from '../data/incident';
import type { EnvOverlap, EnvSetting } from '../data/source-facts';
import type { Rule, RunEvidence, Verdict } from './rule';
import { aboutRun, at, envNotes, envStory, list } from './verdicts/about-run';
import { aboutFact } from './verdicts/about-source';

const verbFor = (settings: EnvSetting[]) =>
  settings.length > 1 || settings[0] === 'thread pools' ? 'are' : 'is';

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

/** Up to this release a static destructor tears down an Env that is left. Later ones abandon it. */
const lastTearingDown = 20;
const firstAbandoning = 24;

function harmAtExit({ providers, runtime }: IncidentOf<'env-left'>): string {
  if (providers.length === 0)
    return 'It then outlives the providers and callbacks that it points to, which can crash or hang at exit.';
  const release = Number(runtime.split('.')[1]);
  const names = list(providers);
  if (release <= lastTearingDown)
    return `ONNX Runtime ${runtime} tears it down after the globals of ${names} are gone, which crashes or hangs.`;
  if (release >= firstAbandoning)
    return `ONNX Runtime ${runtime} then never shuts down ${names}; 1.${lastTearingDown} and earlier crash at exit.`;
  return `${names} is then shut down too late, or never.`;
}

function leftAlive(evidence: RunEvidence, incident: IncidentOf<'env-left'>): Verdict {
  const { env, surplus, providers, when } = incident;
  const notes = envNotes(env).toSorted(
    ([, first], [, second]) => Number(second === surplus) - Number(first === surplus),
  );
  if (totalOf(env.creates) === 1 && providers.length === 0) {
    return aboutRun(
      evidence,
      'info',
      `${envStory(env)} That is harmless until it has a provider or a callback.`,
      notes,
    );
  }
  const cut = when === 'crash' ? ' That was the count when the process crashed.' : '';
  return aboutRun(
    evidence,
    'warning',
    `${envStory(env)}${cut} ${harmAtExit(incident)} Release it once for each create.`,
    notes,
  );
}

function inRun(evidence: RunEvidence): Verdict[] {
  const { incident, others } = evidence;
  if (incident.kind === 'env-left')
    return isLeftByCrash(incident) ? [] : [leftAlive(evidence, incident)];
  if (incident.kind !== 'env-ignored') return [];

  const { first, later, settings } = incident;
  // Removing a surplus create cures this too.
  if (
    others.some(
      (other) =>
        other.kind === 'env-left' && other.surplus === later && totalOf(other.env.creates) > 1,
    ) &&
    settings.join() === 'log level'
  )
    return [];
  const message = `The ${list(settings)} asked for${at(later)} ${verbFor(settings)} ignored, because an Env${at(first, ' made at')} already exists and a process has only one. Give the settings to the first create.`;
  return [
    aboutRun(evidence, 'warning', message, [
      ['The later Env is created', later],
      ['The first Env is created', first],
    ]),
  ];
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
