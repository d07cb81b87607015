// Where and under what guesses something happens in a run, and which line a finding goes on.
import type { Location } from '../../data/finding';
import type { Outlived } from '../../data/source-facts';
import type { FunctionDefinition, Statement } from '../syntax/syntax';
import { locate, type Span } from '../syntax/text';
import type { Cell } from './cells';

/** A call, or a variable that leaves its scope. */
export interface Site {
  span: Span;
  /** The statement that it is part of, and the block around that. */
  statement?: Statement;
  block?: Statement;
  definition: FunctionDefinition;
}

export interface Event {
  /** The calls that lead to it, outermost first, and then its own site. */
  trail: Site[];
  /** The guesses under which it happens. */
  guesses: string[];
  /** Which step of a scenario it is in. */
  step: number;
}

export interface Ending extends Event {
  how: Outlived['ending'];
  holder?: Cell;
}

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
