// Compares the trails of events, to choose the line that a finding goes on.
import type { Location } from '../../data/finding';
import { locate } from '../syntax/text';
import type { Event, Site } from './values';

/** The site of `event` in the innermost function that it shares with `other`. */
export function siteApart({ trail }: Event, other: Event | undefined): Site {
  const site = trail.find(({ span }, index) => span !== other?.trail[index]?.span);
  return site ?? siteOf({ trail });
}

export function siteOf({ trail }: Pick<Event, 'trail'>): Site {
  const site = trail.at(-1);
  if (!site) throw new Error('An event has no site.');
  return site;
}

export function placeOf(event: Event): Location {
  return locate(siteOf(event).span);
}

/**
 * Whether two events surely share a path. Under two unrelated guesses they may not, as the
 * conditions may exclude each other for reasons that are out of sight.
 */
export function goTogether(first: Event, second: Event): boolean {
  const covers = (outer: Event, inner: Event) =>
    outer.guesses.every((each) => inner.guesses.includes(each));
  return covers(first, second) || covers(second, first);
}
