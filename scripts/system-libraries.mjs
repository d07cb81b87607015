import { realpathSync } from 'node:fs';

/** Up to `count` of this machine's libraries, evenly spread over the loader's cache. */
export function sampleLibraries(systemCache, readLinkage, count) {
  const all = [...new Set([...systemCache().values()].flat().map((file) => realpathSync(file)))]
    .filter((file) => readLinkage(file).binary?.architecture === process.arch)
    .sort();
  const step = Math.max(all.length / count, 1);
  return Array.from(
    { length: Math.min(count, all.length) },
    (_, index) => all[Math.floor(index * step)],
  );
}
