// The messages between the extension and the timeline's page.
import type { Location } from '../../data/finding';
import type { Trace } from '../../data/trace';

export type ToPage =
  | { type: 'trace'; trace: Trace; isSaved: boolean; outOfDate?: string }
  | { type: 'error'; message: string };

export type FromPage =
  /** Sent each time that the page loads. */
  | { type: 'ready' }
  | { type: 'open'; location: Location }
  | { type: 'explain'; rule: string }
  | { type: 'save' };

/** The places in source that a trace names. */
export function sourcePlacesOf({ findings, timeline }: Trace): Location[] {
  const locations = [
    ...findings.flatMap((finding) => [finding, ...finding.related]).map((each) => each.location),
    ...timeline.bars.flatMap(({ startedAt, endedAt, counts = [] }) => [
      startedAt,
      endedAt,
      ...counts.map(({ location }) => location),
    ]),
  ];
  return locations.flatMap((location) => (location?.line === undefined ? [] : location));
}

/** The trace's own object for a place that the page asks for. The page may open no other. */
export function placeIn(trace: Trace, { path, line, column }: Location): Location | undefined {
  return sourcePlacesOf(trace).find(
    (each) => each.path === path && each.line === line && each.column === column,
  );
}
