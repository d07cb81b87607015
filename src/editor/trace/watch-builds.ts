// Notices that a traced program, or a library that it loaded, is no longer the one that ran.
import { stampOf } from '../../engine';
import type { TracedBuild } from '../../engine';

/** Calls back once, with the first file that changes. Returns the way to stop. */
export function watchBuilds(
  builds: TracedBuild[],
  onChanged: (file: string) => void,
  pollMilliseconds = 1000,
): () => void {
  let timer: NodeJS.Timeout | undefined;
  let isStopped = false;

  async function poll(): Promise<void> {
    const stamps = await Promise.all(builds.map(({ path }) => stampOf(path)));
    if (isStopped) return;
    const changed = builds.find(({ stamp }, index) => !stamp || stamp !== stamps[index]);
    if (changed) onChanged(changed.path);
    else timer = setTimeout(() => void poll(), pollMilliseconds).unref();
  }

  if (builds.length > 0) void poll();
  return () => {
    isStopped = true;
    clearTimeout(timer);
  };
}
