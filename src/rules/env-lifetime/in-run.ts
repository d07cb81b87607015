import path from 'node:path';
import { hasLostStatics } from '../../data/incident';
import type { IncidentOf } from '../../data/incident';
import type { RunEvidence, Verdict } from '../rule';
import { aboutFreedData, isShared } from '../verdicts/about-logger';
import { aboutRun, at, shortList, thenCrashed } from '../verdicts/about-run';
import type { Note } from '../verdicts/about-run';

function overReleased(evidence: RunEvidence, incident: IncidentOf<'env-over-released'>): Verdict {
  const { site, lastRelease } = incident;
  const message = `The Env is released${at(site)} when no reference is left. That aborts, or leaves a wrong reference count for the next Env. Release it once for each create.`;
  return aboutRun(evidence, 'error', message, [
    ['The Env is released again', site],
    ['Its last reference is released', lastRelease],
  ]);
}

function underSession(evidence: RunEvidence, incident: IncidentOf<'env-under-session'>): Verdict {
  const { site, sessionAt } = incident;
  const message = `The Env's last reference is released${at(site)} while a session${at(sessionAt, ' made at')} lives. Running that session fails or crashes. Release the session first.`;
  const hasCrashed = [incident, ...evidence.others].some(({ crash }) => crash);
  return aboutRun(evidence, hasCrashed ? 'error' : 'warning', message, [
    ['The Env is released', site],
    ['The session is created', sessionAt],
  ]);
}

function whatIsMissing({ given, lastRelease }: IncidentOf<'env-missing'>): [string, string] {
  if (given === 'null')
    return [
      'is given a null Env.',
      'Create the Env first. Ort::Env{nullptr} makes none, and an Ort::Env that was moved from is null.',
    ];
  const keep = 'Keep the Env until after this call.';
  if (given === 'released')
    return [`is given an Env whose last reference was released${at(lastRelease)}.`, keep];
  const fails = "fails because it needs the Env's logger, and";
  return lastRelease
    ? [`${fails} the Env's last reference was released${at(lastRelease)}.`, keep]
    : [`${fails} no Env exists yet.`, 'Create the Env before this call.'];
}

function missing(evidence: RunEvidence, incident: IncidentOf<'env-missing'>): Verdict {
  const { site, given, lastRelease, crash } = incident;
  const [fault, advice] = whatIsMissing(incident);
  const message = `A call to ONNX Runtime${at(site)} ${fault}${thenCrashed(incident)} ${advice}`;
  // A program may carry on after the error that it gets for want of a logger.
  return aboutRun(evidence, (crash ?? given) ? 'error' : 'warning', message, [
    ['The call is made', site],
    ["The Env's last reference is released", lastRelease],
  ]);
}

function lateShutdown(evidence: RunEvidence, incident: IncidentOf<'late-shutdown'>): Verdict {
  const { site, by, providers, crash } = incident;
  const crashed = providers.filter(({ library }) =>
    crash?.site.frames.some(({ module }) => module === library),
  );
  const blamed = [crashed, providers.filter(hasLostStatics)].find((some) => some.length > 0);
  const named = blamed ?? providers;
  const names = shortList(named.map(({ library }) => path.basename(library)));
  const [what, advice] =
    by === 'release'
      ? [
          `The Env is released${at(site)} while the process exits. That shuts down ${names}`,
          'Release the Env',
        ]
      : [`${names} is unregistered${at(site)} while the process exits,`, 'Unregister it'];
  const when = named.every(hasLostStatics)
    ? "after the provider's statics were destroyed"
    : "when the provider's statics or the runtime's may be gone";
  const harm = crash ? thenCrashed(incident) : ' That crashes if its shutdown uses one of them.';
  const message = `${what} ${when}.${harm} ${advice} before main returns.`;
  return aboutRun(evidence, crash ? 'error' : 'info', message, [
    [by === 'release' ? 'The Env is released' : 'The provider is unregistered', site],
    ...named.map(({ registeredAt }): Note => ['The provider is registered', registeredAt]),
  ]);
}

export function inRun(evidence: RunEvidence): Verdict[] {
  const { incident } = evidence;
  switch (incident.kind) {
    case 'env-over-released':
      return [overReleased(evidence, incident)];
    case 'env-under-session':
      return [underSession(evidence, incident)];
    case 'env-missing':
      return [missing(evidence, incident)];
    case 'late-shutdown':
      return [lateShutdown(evidence, incident)];
    case 'logger-data-freed':
      return isShared(incident) ? [] : [aboutFreedData(evidence, incident)];
    default:
      return [];
  }
}
