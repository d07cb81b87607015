// How the sidebar and the terminal word a dependency.
import { flatten } from '../data/links';
import type { Dependency, FoundBy } from '../data/links';
import { countOf } from './outline';

const ways: Record<FoundBy, string> = {
  path: 'by its path',
  beside: 'beside it',
  rpath: 'RPATH',
  'search-path': 'search path',
  runpath: 'RUNPATH',
  'system-cache': 'system cache',
  'system-folder': 'system folder',
};

/** `shorten` gives a path as it should be shown. */
export function describeDependency(
  { status, path, foundBy, searched = [] }: Dependency,
  shorten = (file: string) => file,
): string {
  const place = path && foundBy ? `${shorten(path)} (${ways[foundBy]})` : '';
  if (status === 'missing') return `not found in ${searched.map(shorten).join(', ')}`;
  if (status === 'host') return place ? `from the host, or ${place}` : 'from the host';
  return place || (status === 'found' ? 'part of the system' : '');
}

/** For example `5 libraries, 1 missing`. */
export function summariseDependencies(dependencies: Dependency[]): string {
  const all = flatten(dependencies);
  const missing = all.filter(({ dependency }) => dependency.status === 'missing').length;
  return countOf(all.length, 'library', 'libraries') + (missing > 0 ? `, ${missing} missing` : '');
}

/** Whether all are the system's own, and so not worth a reader's attention. */
export function areOrdinary(dependencies: Dependency[]): boolean {
  return flatten(dependencies).every(
    ({ dependency: { status, foundBy } }) => status === 'found' && foundBy?.startsWith('system'),
  );
}
