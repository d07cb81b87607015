import path from 'node:path';
import type { Dependency } from '../data/links';
import { describeSearch, findDependency, mayHaveNoFile } from './library-search';
import type { LinkedFile } from './library-search';

export interface DependencyTree {
  dependencies: Dependency[];
  /** The root and every file that comes in with it, in the loader's order. */
  files: LinkedFile[];
  /** The file behind each name that was asked for. A DLL's name is in lower case. */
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

  const isDll = root.linkage.format === 'pe';

  for (const [user, siblings] of queue) {
    for (const name of user.linkage.needed) {
      const key = isDll ? name.toLowerCase() : name;
      if (seen.has(key)) continue;
      seen.add(key);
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
        for (const alias of [key, file.linkage.soname ?? key]) {
          seen.add(alias);
          byName.set(alias, byName.get(alias) ?? file);
        }
        // What Windows's own DLLs need runs to hundreds, and is no plugin's concern.
        if (!isDll || file.foundBy !== 'system-folder') queue.push([file, node.dependencies]);
      } else if (mayHaveNoFile(name, user.linkage)) node.foundBy = 'system-cache';
      else Object.assign(node, { status: 'missing', ...describeSearch(name, user, searchPath) });
    }
  }
  return { dependencies: top, files: queue.map(([file]) => file), byName };
}
