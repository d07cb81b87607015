// Counts the references to the process's one Env.
import type { EnvSetting } from '../../data/source-facts';
import { isConstructor } from '../syntax/syntax';
import { locate, type Span } from '../syntax/text';
import { removeCreate } from './fixes';
import { eventAt, type Run } from './run';
import { goTogether, siteApart, siteOf } from './events';
import {
  type Cell,
  type Ending,
  type EnvDetails,
  type Event,
  newThing,
  read,
  type Value,
} from './values';

export type Env = Value & { env: EnvDetails; created: Event };

const defaultLevel = 'ORT_LOGGING_LEVEL_WARNING';

/** The Envs that were alive when each was made, and the one that it was put in place of. */
const histories = new WeakMap<Value, { alive: Env[]; replaced?: Value }>();

export function envsOf(run: Run): Env[] {
  return [...run.resources].filter((thing): thing is Env => !!thing.env);
}

export function createEnv(run: Run, span: Span, details: EnvDetails): Value {
  const created = newThing('env', { created: eventAt(run, span), env: details });
  histories.set(created, {
    alive: envsOf(run).filter(({ ended, handedOver }) => !ended && !handedOver),
  });
  run.resources.add(created);
  run.changes++;
  return created;
}

/** Tells the constructors of `Ort::Env` apart by the number and the look of their arguments. */
export function envSettingsOf(values: Cell[]): EnvDetails['asks'] {
  const keys = values.map((cell) => read(cell).key);
  const [first, second] = values.map(read);
  const levelIsFirst = first?.key.startsWith('ORT_LOGGING') ?? false;
  if (keys.length === 5) return { 'thread pools': keys[0], logger: keys[1], 'log level': keys[3] };
  if (keys.length === 4) return { 'log level': keys[0], logger: keys[2] };
  if (keys.length === 3 || (!levelIsFirst && second?.key.startsWith('ORT_LOGGING'))) {
    return { 'thread pools': keys[0], 'log level': keys[1] };
  }
  return keys.length > 0 ? { 'log level': keys[0] } : {};
}

export function noteEnvHome(thing: Value, cell: Cell, before: Value | undefined): void {
  const history = histories.get(thing);
  if (thing.env && thing.env.home?.storage !== 'member') thing.env.home = cell;
  if (history && before?.env) history.replaced = before;
}

/** A second release through one handle. Gives the other reference that it takes, if there is one. */
export function releaseEndedEnv(run: Run, thing: Value, ending: Ending): Value | undefined {
  const other = envsOf(run).find(({ ended, env }) => !ended && env.byHand);
  const first = thing.ended;
  if (other || !first || !goTogether(first, ending)) return other;
  const [site, firstSite] = [siteApart(ending, first), siteApart(first, ending)];
  // A loop's two rounds may have had different elements in hand.
  if (site.span === firstSite.span || first.step !== ending.step) return undefined;
  run.sightings.push({
    trail: ending.trail,
    fact: {
      kind: 'extra-release',
      location: locate(site.span),
      releasedAt: locate(firstSite.span),
      fixes: [],
    },
  });
  return undefined;
}

/** At the end of a run: reports each Env that was made while another lived. */
export function reportOverlaps(run: Run, isLost: (env: Env) => boolean): void {
  for (const later of envsOf(run)) {
    const { alive = [], replaced } = histories.get(later) ?? {};
    // The order of a scenario's steps is a guess, except that a constructor comes first.
    const isSurelyBefore = (env: Env) =>
      env.created.step === later.created.step ||
      (env === replaced &&
        env.created.step === 1 &&
        later.created.guesses.length === 0 &&
        isConstructor(run.frame.definition));
    const others = alive.filter(
      (env) => isSurelyBefore(env) && goTogether(env.created, later.created),
    );
    const lost = others.find(isLost);
    const earlier = lost ?? others[0];
    if (!earlier) continue;

    const unmatched = !!lost || isLost(later);
    const perObject = [earlier, later].some(({ env }) => env.home?.storage === 'member');
    const replacesDefault = replaced === earlier && Object.keys(earlier.env.asks).length === 0;
    const repeated = siteOf(earlier.created).span === siteOf(later.created).span;
    const ignored = ignoredSettings(earlier.env, later.env).filter(
      (setting) => !repeated && (setting !== 'log level' || replacesDefault || !perObject),
    );
    if (!unmatched && ignored.length === 0 && (perObject || repeated || replaced === earlier))
      continue;

    const site = siteApart(later.created, earlier.created);
    const isSpare =
      unmatched &&
      replaced === earlier &&
      !later.env.asks.logger &&
      !later.env.asks['thread pools'];
    run.sightings.push({
      trail: later.created.trail,
      fact: {
        kind: 'env-overlap',
        location: locate(site.span),
        earlier: [locate(siteApart(earlier.created, later.created).span)],
        unmatched,
        ignored,
        replacesDefault,
        fixes: isSpare && !repeated ? removeCreate(site) : [],
      },
    });
  }
}

/** The sites of the creates that found no Env alive, which therefore cannot be removed. */
export function firstCreates(run: Run): Span[] {
  const first = envsOf(run).filter((env) => histories.get(env)?.alive.length === 0);
  return first.flatMap(({ created }) => created.trail.map(({ span }) => span));
}

function ignoredSettings({ asks: first }: EnvDetails, { asks: second }: EnvDetails): EnvSetting[] {
  const levels = [first['log level'] ?? defaultLevel, second['log level'] ?? ''];
  const levelsDiffer =
    levels[0] !== levels[1] && levels.every((level) => level.startsWith('ORT_LOGGING_LEVEL_'));
  const others = (['logger', 'thread pools'] as const).filter(
    (setting) => second[setting] && second[setting] !== first[setting],
  );
  return levelsDiffer ? ['log level', ...others] : others;
}
