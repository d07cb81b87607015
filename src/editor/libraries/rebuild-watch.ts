// Notices a finished rebuild by polling the library's path. A file watcher follows a folder or an
// inode, and loses it when the build folder is remade or a link is re-pointed; it is also blind to
// excluded folders and to some network mounts. Polling a path is right in all those cases.
import { isWholeLibrary, stampOf } from '../../engine';

/** A linker may pause over half a file, or delete the old one long before it writes the new. */
const patiencePolls = 10;

/** Gives the state after each poll to `step`, which says when a change has settled. */
export function settling(first: string | undefined) {
  let reported = first;
  let last = first;
  let quietPolls = 0;
  return async function step(
    stamp: string | undefined,
    isWhole: () => Promise<boolean>,
  ): Promise<boolean> {
    quietPolls = stamp === last ? quietPolls + 1 : 0;
    last = stamp;
    if (stamp === reported || quietPolls === 0) return false;
    if (quietPolls < patiencePolls && !(await isWhole())) return false;
    reported = stamp;
    return true;
  };
}

interface Watched {
  first: string | undefined;
  stampNow: () => Promise<string | undefined>;
  isWhole: () => Promise<boolean>;
}

/** Calls back each time that the stamp has changed and is at rest. Returns the way to stop. */
export function watchChanges(
  { first, stampNow, isWhole }: Watched,
  onChanged: () => void,
  pollMilliseconds = 400,
): () => void {
  const step = settling(first);
  let stopped = false;
  const timer = setTimeout(() => void poll(), pollMilliseconds).unref();

  async function poll(): Promise<void> {
    const settled = await step(await stampNow(), isWhole);
    if (stopped) return;
    timer.refresh();
    if (settled) onChanged();
  }

  return () => {
    stopped = true;
    clearTimeout(timer);
  };
}

/** The same for one file. */
export function watchRebuilds(
  file: string,
  first: string | undefined,
  onRebuilt: () => void,
  pollMilliseconds?: number,
  isWhole = isWholeLibrary,
): () => void {
  const watched = { first, stampNow: () => stampOf(file), isWhole: () => isWhole(file) };
  return watchChanges(watched, onRebuilt, pollMilliseconds);
}
