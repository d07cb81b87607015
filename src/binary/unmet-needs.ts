// The symbols and symbol versions that a library's dependencies fail to supply.
import type { Import } from '../data/binary';
import type { VersionGap } from '../data/links';
import { compareVersions } from '../data/numbers';
import type { DependencyTree } from './dependency-tree';
import type { LinkedFile } from './library-search';
import { readDefined } from './read-binary';

const familyOf = (version: string) => version.replace(/_?[\d.]+$/, '');

const highestOf = (versions: string[]) => versions.toSorted(compareVersions).at(-1);

/** For each user, dependency and family of versions, the highest that is missing. */
export function versionGaps({
  files,
  byName,
}: Pick<DependencyTree, 'files' | 'byName'>): VersionGap[] {
  const gaps = new Map<string, VersionGap>();
  for (const user of files) {
    for (const { library: name, version } of user.linkage.neededVersions) {
      const library = byName.get(name);
      const defined = library?.linkage.definedVersions ?? [];
      // The loader only warns of a library that has no versions at all.
      if (!library || defined.length === 0 || defined.includes(version)) continue;
      const family = familyOf(version);
      const key = [user.path, library.path, family].join('\0');
      const needed = highestOf([version, gaps.get(key)?.needed ?? version]) ?? version;
      gaps.set(key, {
        user: user.path,
        library: library.path,
        needed,
        highest: highestOf(defined.filter((each) => familyOf(each) === family)),
      });
    }
  }
  return [...gaps.values()];
}

/** The imports that no file of `scope` defines. Weak ones may stay undefined. */
export function unresolved<Each extends Import>(imports: Each[], scope: LinkedFile[]): Each[] {
  let left = imports.filter(({ weak }) => !weak);
  for (const { path } of scope) {
    const defined = new Set(readDefined(path, left));
    left = left.filter((symbol) => !defined.has(symbol));
  }
  return left;
}
