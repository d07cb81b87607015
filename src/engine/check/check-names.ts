import { checkTitles } from '../../data/check';
import type { CheckName } from '../../data/check';
import type { LibraryKind } from '../../data/library';
import { profileOf } from '../../runtimes/identify';

/** The lifecycle checks that a kind of plugin has, in the order in which they are listed. */
export function checkNamesOf(kind: LibraryKind): CheckName[] {
  const offered = profileOf(kind)?.host?.checks ?? {};
  return (Object.keys(checkTitles) as CheckName[]).filter((name) => name in offered);
}
