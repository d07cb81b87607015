// Finds the user's lines in a sanitizer's reports.
import type { Site } from '../../data/incident';
import type { SanitizerReport } from '../../data/sanitizer';
import { threadStart } from '../../lifecycle/sanitizer/headings';
import { isForeign, isHostCode, lookUpPlaces, sitesIn } from './places';

/** A host calls a plugin to register it, and otherwise only for its kernels. */
function isInKernel({ frames, places }: Site, program?: string): boolean {
  const entered = frames.find(({ module }, index) => {
    const caller = frames[index + 1];
    return caller && isHostCode(caller.module) && !isForeign(module);
  });
  if (!entered) return false;
  const names = places.map((place) => place.function ?? '');
  // A program also gives its host loggers and allocators.
  return entered.module === program
    ? names.some((name) => /compute|kernel/i.test(name))
    : !names.some((name) => name.startsWith('Register'));
}

/** Fills in `places` and `isInKernel`, and gives a caveat about the lines if there is one. */
export async function placeReports(
  reports: SanitizerReport[],
  program?: string,
): Promise<string | undefined> {
  const caveat = await lookUpPlaces(sitesIn(reports));
  for (const report of reports) {
    // The stack of a thread that a kernel started has no host in it.
    const start = report.others.find(({ what }) => what === threadStart);
    report.isInKernel = [report, start].some((each) => each && isInKernel(each.site, program));
  }
  return caveat;
}

/**
 * ThreadSanitizer goes on after a report, and cannot see the locks of code that was built without
 * it. So in the probe, its reports on Node and the runtime alone say nothing.
 */
export function concernsPlugin({ tool, fault, site }: SanitizerReport): boolean {
  return tool !== 'ThreadSanitizer' || /^[A-Z]/.test(fault) || site.places.length > 0;
}
