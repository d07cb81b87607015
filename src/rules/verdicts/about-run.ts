// How verdicts on a run name their places.
import path from 'node:path';
import type { RelatedPlace, Severity } from '../../data/finding';
import { totalOf } from '../../data/incident';
import type { EnvCall, EnvHistory, Incident, Place, Site } from '../../data/incident';
import type { RunEvidence, Verdict } from '../rule';
import { shortName } from './function-name';

const mostCallers = 8;
const mostNamed = 4;

export type Note = [what: string, site: Site | undefined];

function nameOf({ function: name, module, offset, location }: Place): string {
  if (location.line) return `${path.basename(location.path)}:${location.line}`;
  const address = `${path.basename(module)}+0x${offset.toString(16)}`;
  return name ? `${name} (${address})` : address;
}

/** " at host.c:10", or nothing when none of the frames is the user's. */
export function at(site: Site | undefined, word = ' at'): string {
  const [place] = site?.places ?? [];
  return place ? `${word} ${nameOf(place)}` : '';
}

export function list(items: string[]): string {
  return items.length < 2
    ? items.join('')
    : `${items.slice(0, -1).join(', ')} and ${items.slice(-1).join('')}`;
}

const timesOf = (count: number) => ['never', 'once', 'twice'][count] ?? `${count} times`;

/** Calls through one helper are told apart by their callers. */
function distinctPlaces(calls: EnvCall[]): Place[] {
  const places = calls.flatMap(({ site }) => {
    const isShared = (place: Place) =>
      calls.some(
        (other) =>
          other.site !== site && other.site.places.some((each) => nameOf(each) === nameOf(place)),
      );
    return site.places.find((place) => !isShared(place)) ?? site.places[0] ?? [];
  });
  return [...new Map(places.map((place) => [nameOf(place), place])).values()];
}

export function shortList(items: string[]): string {
  const more = items.length > mostNamed ? [`${items.length - mostNamed} more`] : [];
  return list([...items.slice(0, mostNamed), ...more]);
}

/** "The Env was created twice (backend.c:18 and backend.c:21) and released once." */
export function envStory({ creates, releases }: EnvHistory): string {
  const places = shortList(distinctPlaces(creates).map(nameOf));
  const released =
    totalOf(releases) === 0 ? 'never released' : `released ${timesOf(totalOf(releases))}`;
  return `The Env was created ${timesOf(totalOf(creates))}${places && ` (${places})`} and ${released}.`;
}

export function envNotes({ creates, releases }: EnvHistory): Note[] {
  return [
    ...creates.map(({ site }): Note => ['The Env is created', site]),
    ...releases.map(({ site }): Note => ['The Env is released', site]),
  ];
}

export function thenCrashed({ crash }: Incident): string {
  return crash ? ` The process then crashed with ${crash.signal}${at(crash.site)}.` : '';
}

export function relatedTo([what, site]: Note): RelatedPlace[] {
  return (site?.places ?? []).slice(0, mostCallers).map((place, depth) => ({
    message:
      depth > 0
        ? `…called from ${shortName(place.function ?? 'here')}`
        : `${what} ${place.location.line ? 'here' : `in ${nameOf(place)}`}`,
    location: place.location,
  }));
}

/** Without debug information a location is only a file, so the place in it is part of the subject. */
function subjectOf(incident: Incident): string {
  const file = 'library' in incident ? [path.basename(incident.library)] : [];
  const offsets = (site: Site) =>
    site.places.slice(0, 1).flatMap((place) => (place.location.line ? [] : nameOf(place)));
  const parts = (): (string | undefined)[] => {
    switch (incident.kind) {
      case 'dangling':
        return [incident.holder, incident.holds, incident.signal, ...offsets(incident.givenAt)];
      case 'local-outlived':
        return offsets(incident.site);
      case 'env-missing':
        return [incident.given, ...offsets(incident.site)];
      case 'late-shutdown':
        return incident.providers.map(({ library }) => path.basename(library));
      case 'env-ignored':
        return [incident.settings.join(), ...offsets(incident.later)];
      case 'crash':
        return [incident.crash.signal];
      default:
        return [];
    }
  };
  return [incident.kind, ...file, ...parts()].filter(Boolean).join(':');
}

/** A verdict at the first of `notes` that has a source line. The rest become related places. */
export function aboutRun(
  { incident, program }: RunEvidence,
  severity: Severity,
  message: string,
  notes: Note[],
): Verdict {
  const all: Note[] = [...notes, ['The process crashes', incident.crash?.site]];
  const places = all.flatMap(([, site]) => site?.places[0] ?? []);
  const main = places.find((place) => place.location.line) ?? places[0];
  const location = main?.location ?? { path: 'library' in incident ? incident.library : program };

  const once = all.filter(
    ([, site], index) => all.findIndex(([, other]) => other === site) === index,
  );
  return {
    about: subjectOf(incident),
    severity,
    message,
    location,
    related: once.flatMap(relatedTo).filter((place) => place.location !== location),
  };
}
