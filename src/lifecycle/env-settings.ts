// What a create asks of the Env, and what of that an Env that exists already does not have.
import type { EventOf } from '../data/event';
import type { IncidentOf, Site } from '../data/incident';
import type { EnvSetting } from '../data/source-facts';

export interface EnvRequest extends Pick<
  EventOf<'env-create'>,
  'level' | 'logger' | 'loggerData' | 'pools'
> {
  config: Map<string, string>;
  site: Site;
}

export function ignoredOf(
  first: EnvRequest,
  later: EnvRequest,
): Pick<IncidentOf<'env-ignored'>, 'settings' | 'keys'> {
  const settings: EnvSetting[] = [];
  if (later.level !== first.level) settings.push('log level');
  if (later.logger && (later.logger !== first.logger || later.loggerData !== first.loggerData))
    settings.push('logger');
  // One line of code that runs twice is taken to ask for the pools that it already has.
  const [here, there] = [later, first].map(({ site }) => JSON.stringify(site.frames[0]));
  if (later.pools && !(first.pools && here === there)) settings.push('thread pools');
  const keys = [...later.config].flatMap(([key, value]) =>
    first.config.get(key) === value ? [] : key,
  );
  if (keys.length > 0) settings.push('config entries');
  return { settings, keys };
}
