// A run names lines of the text that its binary was built from. This keeps that text for each
// place, and tells where the place is now.
import type { Finding, Location } from '../../data/finding';
import { followLines, linesOf } from './follow-lines';
import type { Followed } from './follow-lines';

export interface RunFinding extends Finding {
  /** Why it may be true no longer, as a sentence. */
  outOfDate?: string;
}

/** Each gives undefined for a file that cannot be read. */
export interface SourceTexts {
  onDisk(file: string): string | undefined;
  /** With unsaved edits. */
  current(file: string): string | undefined;
}

interface Origin {
  text: string;
  latest?: { text: string; follow: (location: Location) => Followed };
}

const mostRemembered = 5000;

/** A cases file is read as it is typed, and its findings are moved with their cases. */
const isInSource = ({ path, line }: Location) => line !== undefined && !path.endsWith('.json');

function followTo(text: string, origin: Origin) {
  if (origin.latest?.text !== text)
    origin.latest = { text, follow: followLines(origin.text, text) };
  return origin.latest.follow;
}

/** Whether places that a run names again have moved in the file, which so has not been built since. */
function isUnbuilt(places: Location[], earlier: Origin, text: string): boolean {
  if (earlier.text === text) return false;
  const [before, after] = [linesOf(earlier.text), linesOf(text)];
  return places.some((place) => {
    const { location, isChanged } = followTo(text, earlier)(place);
    const index = (place.line ?? 0) - 1;
    return !isChanged && location.line !== place.line && before[index] !== after[index];
  });
}

export type RunPlaces = ReturnType<typeof createRunPlaces>;

export function createRunPlaces(texts: SourceTexts) {
  const origins = new WeakMap<Location, Origin | undefined>();
  const newest = new Map<string, Origin>();
  const byAccount = new Map<string, Origin>();

  function originOf(file: string, subject: string, places: Location[]): Origin | undefined {
    const text = texts.onDisk(file);
    if (text === undefined) return undefined;
    const spots = new Set(places.map(({ line, column }) => [line, column].join()));
    const account = JSON.stringify([file, subject, ...[...spots].sort()]);
    const earlier = byAccount.get(account);
    if (earlier && isUnbuilt(places, earlier, text)) return earlier;

    const known = newest.get(file);
    const origin = known?.text === text ? known : { text };
    if (byAccount.size === mostRemembered) byAccount.clear();
    newest.set(file, origin);
    byAccount.set(account, origin);
    return origin;
  }

  /** Ties the places that are new to their files' saved text. `subject` is what they are places of. */
  function pin(subject: string, locations: Location[]): void {
    const all = locations.filter(isInSource);
    const unseen = all.filter((each) => !origins.has(each));
    for (const file of new Set(unseen.map(({ path }) => path))) {
      const isHere = ({ path }: Location) => path === file;
      const origin = originOf(file, subject, all.filter(isHere));
      for (const place of unseen.filter(isHere)) origins.set(place, origin);
    }
  }

  /** A place that was never pinned stays as it is. */
  function follow(location: Location): Followed {
    const origin = origins.get(location);
    if (!origin) return { location, isChanged: false };
    return followTo(texts.current(location.path) ?? '', origin)(location);
  }

  return {
    pin,
    whereIs: (location: Location) => follow(location).location,

    /** The finding on the lines where its code is now. */
    place(finding: RunFinding): RunFinding {
      const { key, location: own, related } = finding;
      pin(key, [own, ...related.map(({ location }) => location)]);
      const { location, isChanged } = follow(own);
      return {
        ...finding,
        location,
        related: related.map((each) => ({ ...each, location: follow(each.location).location })),
        ...(isChanged && { outOfDate: 'Its line has changed since the run.' }),
      };
    },
  };
}
