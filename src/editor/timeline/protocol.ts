// The messages between the extension and the timeline's page.
import type { Location } from '../../data/finding';
import type { Trace } from '../../data/trace';

export type ToPage =
  { type: 'trace'; trace: Trace; isSaved: boolean } | { type: 'error'; message: string };

export type FromPage =
  /** Sent each time that the page loads. */
  | { type: 'ready' }
  | { type: 'open'; location: Location }
  | { type: 'explain'; rule: string }
  | { type: 'save' };

/** Whether a trace names a file as source. The page may ask for no other. */
export function namesSource({ findings, timeline }: Trace, file: string): boolean {
  const locations = [
    ...findings.flatMap((finding) => [finding, ...finding.related]).map((each) => each.location),
    ...timeline.bars.flatMap(({ startedAt, endedAt, counts = [] }) => [
      startedAt,
      endedAt,
      ...counts.map(({ location }) => location),
    ]),
  ];
  return locations.some((location) => location?.line !== undefined && location.path === file);
}
