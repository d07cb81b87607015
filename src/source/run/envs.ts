// Counts the references to the process's one Env.
import type { EnvSetting } from '../../data/source-facts';
import { logLevels } from '../apis/onnxruntime-spelling';
import { isConstructor } from '../syntax/syntax';
import { locate, type Span } from '../syntax/text';
import { type Cell, read } from './cells';
import { type Ending, goTogether, siteApart, siteOf } from './events';
import { overlapFixes } from './fixes/second-env';
import { newValue } from './new-values';
import { envsOf, eventAt, follow, type Run } from './run';
import { reportEarlyLogging } from './set-up/early-logging';
import { loggerDataOf } from './set-up/logger-data';
import type { Env, Value } from './values';

export function createEnv(
  run: Run,
  span: Span,
  byHand: boolean,
  settings: (EnvSetting | undefined)[],
  values: Cell[],
): Env {
  const asks: Env['asks'] = {};
  for (const [index, { key }] of values.map(read).entries()) {
    const setting = settings[index];
    if (setting) asks[setting] = key;
  }
  // Each create takes the logger's data straight after the logger.
  const [logger, data] = asks.logger ? values.slice(settings.indexOf('logger')) : [];
  const env: Env = Object.assign(newValue('env'), {
    resource: 'env' as const,
    created: eventAt(run, span),
    byHand,
    asks,
    earlier: envsOf(run).filter(({ ended, handedOver }) => !ended && !handedOver),
    loggerData: logger && data && loggerDataOf(run, logger, data),
  });
  reportEarlyLogging(run, follow(run, env));
  return env;
}

export function noteEnvHome(env: Env, cell: Cell, before: Value | undefined): void {
  if (env.home?.storage !== 'member') env.home = cell;
  if (before?.kind === 'env') env.replaced = before;
}

/** A second release through one handle. Gives the other reference that it takes, if there is one. */
export function releaseEndedEnv(run: Run, env: Env, ending: Ending): Env | undefined {
  const other = envsOf(run).find(({ ended, byHand }) => !ended && byHand);
  const first = env.ended;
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
    const { earlier: alive, replaced } = later;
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
    const perObject = [earlier, later].some(({ home }) => home?.storage === 'member');
    const replacesDefault = replaced === earlier && Object.keys(earlier.asks).length === 0;
    const repeated = siteOf(earlier.created).span === siteOf(later.created).span;
    const ignored = repeated ? [] : ignoredSettings(earlier, later);
    if (!unmatched && ignored.length === 0 && (perObject || repeated || replaced === earlier))
      continue;

    // A member's level is mended in its class, not where the object is made.
    const isOwnLevel =
      perObject && !unmatched && !replacesDefault && ignored.join() === 'log level';
    const site = isOwnLevel ? siteOf(later.created) : siteApart(later.created, earlier.created);
    run.sightings.push({
      trail: later.created.trail,
      fact: {
        kind: 'env-overlap',
        location: locate(site.span),
        earlier: [locate(siteApart(earlier.created, later.created).span)],
        unmatched,
        ignored,
        replacesDefault,
        fixes: repeated ? [] : overlapFixes(run.program, earlier, later, unmatched),
      },
    });
  }
}

/** The sites of the creates that found no Env alive, which therefore cannot be removed. */
export function firstCreates(run: Run): Span[] {
  const first = envsOf(run).filter(({ earlier }) => earlier.length === 0);
  return first.flatMap(({ created }) => created.trail.map(({ span }) => span));
}

function ignoredSettings({ asks: first }: Env, { asks: second }: Env): EnvSetting[] {
  const levels = [first['log level'] ?? logLevels.byDefault, second['log level'] ?? ''];
  const levelsDiffer =
    levels[0] !== levels[1] &&
    levels.every((level) => level.startsWith(logLevels.enumeratorPrefix));
  const others = (['logger', 'thread pools'] as const).filter(
    (setting) => second[setting] && second[setting] !== first[setting],
  );
  return levelsDiffer ? ['log level', ...others] : others;
}
