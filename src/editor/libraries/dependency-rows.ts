// The tree of a library's dependencies under its row.
import path from 'node:path';
import type { Library } from '../../data/library';
import { flatten } from '../../data/links';
import type { Dependency } from '../../data/links';
import { describeDependency, summariseDependencies } from '../../report/dependencies';
import { countOf } from '../../report/outline';
import type { Row } from './row';

/** A missing dependency that lies elsewhere in the workspace. */
export interface StrayRow extends Row {
  /** The nearest folder comes first. */
  stray: { folders: string[]; neededBy: string };
}

const looks: Record<Dependency['status'], Pick<Row, 'icon' | 'tone'>> = {
  found: { icon: 'file-binary' },
  missing: { icon: 'error', tone: 'error' },
  host: { icon: 'plug' },
  unknown: { icon: 'question' },
};

const lacksAny = (dependencies: Dependency[]) =>
  flatten(dependencies).some(({ dependency }) => dependency.status === 'missing');

export function dependencyRows(library: Library, shorten: (file: string) => string): Row[] {
  function rowOf(dependency: Dependency): Row | StrayRow {
    const { name, status, elsewhere, alsoAt = [], unusable, dependencies } = dependency;
    const account = describeDependency(dependency, shorten);
    const passedOver = unusable ? [`The loader cannot use ${shorten(unusable.path)}.`] : [];
    const copies = elsewhere ? [elsewhere, ...alsoAt] : [];
    const whereabouts = copies.map((file) => `The workspace has it at ${shorten(file)}.`);
    const isLacking = lacksAny(dependencies);
    const row = {
      label: name,
      description: isLacking ? `lacks a dependency · ${account}` : account,
      ...looks[status],
      ...(isLacking && { tone: 'error' as const }),
      tooltip: { title: name, paragraphs: [account, ...passedOver, ...whereabouts] },
      children: dependencies.map(rowOf),
      collapsed: !isLacking,
      phase: String(isLacking),
    };
    if (!elsewhere) return row;
    const stray = { folders: copies.map((file) => path.dirname(file)), neededBy: library.path };
    const others = alsoAt.length > 0 ? ` and ${countOf(alsoAt.length, 'other folder')}` : '';
    const description = `not found; is in ${path.dirname(shorten(elsewhere))}${others}`;
    return { ...row, description, menu: 'dependency.stray', stray };
  }

  const { dependencies } = library;
  if (!dependencies) return [];
  const isLacking = lacksAny(dependencies);
  return [
    {
      label: 'Dependencies',
      description: dependencies.length > 0 ? summariseDependencies(dependencies) : 'none',
      icon: 'references',
      tone: isLacking ? 'error' : undefined,
      children: dependencies.map(rowOf),
      collapsed: !isLacking,
      phase: String(isLacking),
    },
  ];
}
