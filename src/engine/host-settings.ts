import type { LoadSettings } from '../data/settings';
import { profiles } from '../runtimes';

/** Throws an InputError if the user named a host that cannot be used. */
export function checkHostSettings(settings: LoadSettings): void {
  for (const check of new Set(profiles.map(({ host }) => host?.checkSettings))) check?.(settings);
}
