import path from 'node:path';
import type { Dependency } from '../model/links';
import { describeSearch, findDependency } from './library-search';
import type { LinkedFile } from './library-search';

export interface DependencyTree {
  dependencies: Dependency[];
  /** The root and every file that comes in with it, in the loader's order. */
  files: LinkedFile[];
  /** The file behind each name that was asked for. */
  byName: Map<string, LinkedFile>;
}

export interface Host {
  /** Picks the host's own libraries, which are left as they are. */
  owns?: (name: string) => boolean;
  /** Libraries that it has loaded, which the loader takes in place of any search. */
  brings?: LinkedFile[];
}

/** Breadth first, as the loader goes. */
export function resolveDependencies(
  root: LinkedFile,
  searchPath: string[],
  { owns, brings = [] }: Host = {},
): DependencyTree {
  const top: Dependency[] = [];
  const queue: [LinkedFile, Dependency[]][] = [[root, top]];
  const byName = new Map<string, LinkedFile>();
  const seen = new Set([root.linkage.soname]);
  if (root.linkage.soname) byName.set(root.linkage.soname, root);

  for (const [user, siblings] of queue) {
    for (const name of user.linkage.needed) {
      if (seen.has(name)) continue;
      seen.add(name);
      const file =
        brings.find(({ linkage }) => linkage.soname === name) ??
        findDependency(name, user, searchPath);
      const node: Dependency = {
        name,
        status: 'found',
        path: file && path.resolve(file.path),
        foundBy: file?.foundBy,
        dependencies: [],
      };
      siblings.push(node);

      if (owns?.(name)) node.status = 'host';
      else if (file) {
        for (const alias of [name, file.linkage.soname ?? name]) {
          seen.add(alias);
          byName.set(alias, byName.get(alias) ?? file);
        }
        queue.push([file, node.dependencies]);
      } else if (root.linkage.format === 'elf' && process.platform === 'linux') {
        Object.assign(node, { status: 'missing', ...describeSearch(name, user, searchPath) });
      }
      // Windows and macOS have libraries that are not files: API sets, and the shared cache.
      else node.status = 'unknown';
    }
  }
  return { dependencies: top, files: queue.map(([file]) => file), byName };
}
