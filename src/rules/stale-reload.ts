import { whyPinned } from '../runtimes/unload-advice';
import { aboutLibrary } from './about-library';
import type { Rule } from './rule';
import { staleReloadInRun } from './run/stale-reload';

export const staleReload: Rule = {
  id: 'stale-reload',
  summary: 'The library stays mapped after closing, so a rebuild is not picked up.',
  run: staleReloadInRun,
  library(evidence) {
    const { library, file } = evidence;
    // Where a host must never unload, staying mapped does no harm.
    const pinned =
      library.unload?.verdict === 'stays-mapped' && file.binary && whyPinned(file.binary);
    if (!pinned) return [];
    const predicate = `stays mapped after it is closed, because ${pinned.cause}. A host that reopens it after a rebuild still runs the old code. ${pinned.cure} if that matters.`;
    return [aboutLibrary(evidence, 'info', predicate)];
  },
};
