import type { Binary } from '../data/binary';
import type { UnloadAdvice } from '../data/library';
import type { Profile } from './profile';

/** Why the loader will never unmap this file, and the cure. */
export function whyPinned({
  noDelete,
  uniqueSymbol,
}: Binary): { cause: string; cure: string } | undefined {
  if (noDelete) return { cause: 'it is marked NODELETE', cure: 'Link without -z nodelete' };
  if (uniqueSymbol === undefined) return undefined;
  return {
    cause: `it defines a GNU unique symbol (${uniqueSymbol})`,
    cure: 'Compile with -fno-gnu-unique',
  };
}

/** The runtime's contract, with what the file itself does to an unload. */
export function unloadAdvice(profile: Profile, binary: Binary): UnloadAdvice | undefined {
  const unload = typeof profile.unload === 'function' ? profile.unload(binary) : profile.unload;
  const pinned = whyPinned(binary);
  if (!unload || !pinned) return unload;
  if (unload.verdict === 'never') {
    const luck = `This build happens to stay in memory after it is closed, because ${pinned.cause}. Another build may not.`;
    return { ...unload, isPinned: true, reasons: [...unload.reasons, luck] };
  }
  const reason = `This library stays in memory after it is closed, because ${pinned.cause}: closing it succeeds, but the old code keeps running and a rebuild is not picked up.`;
  return unload.keptByHost
    ? { ...unload, isPinned: true, reasons: [...unload.reasons, reason] }
    : {
        verdict: 'stays-mapped',
        isPinned: true,
        summary: 'Never unmaps',
        reasons: [reason, ...unload.reasons],
      };
}
