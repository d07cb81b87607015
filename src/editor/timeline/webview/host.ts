import type { Location } from '../../../data/finding';
import type { FromPage } from '../protocol';

declare function acquireVsCodeApi(): { postMessage(message: FromPage): void };

export const host = acquireVsCodeApi();

/** A place without a line is in a binary, and has no source to show. */
export function openSource(location: Location | undefined): void {
  if (location?.line !== undefined) host.postMessage({ type: 'open', location });
}
