// Resolving the system's libraries, against ldd -r on each.
import { spawnSync } from 'node:child_process';
import { sampleLibraries } from '../system-libraries.mjs';
import { importSource, medianTimes, ratio } from './measure.mjs';

export default async function run() {
  const modules = ['dependency-tree', 'read-binary', 'system-cache', 'unmet-needs'];
  const { resolveDependencies, readBinary, readLinkage, systemCache, unresolved, versionGaps } =
    Object.assign(
      {},
      ...(await Promise.all(modules.map((name) => importSource(`binary/${name}.ts`)))),
    );
  const libraries = sampleLibraries(systemCache, readLinkage, 320);

  function resolve(path) {
    const { binary } = readBinary(path, () => false);
    const tree = resolveDependencies({ path, linkage: binary }, []);
    return [versionGaps(tree), unresolved(binary.imports, tree.files)];
  }
  const times = await medianTimes(
    [() => libraries.map(resolve), () => libraries.map((path) => spawnSync('ldd', ['-r', path]))],
    { rounds: 3 },
  );
  return [
    ratio(`dependencies and symbols of ${libraries.length} libraries, to ldd -r`, ...times, 1),
  ];
}
