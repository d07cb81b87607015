import { distance } from 'fastest-levenshtein';

const longestCompared = 200;

/** The name that `wanted` is most likely a slip of. */
export function nearestName(wanted: string, names: string[]): string | undefined {
  if (wanted.length > longestCompared) return undefined;
  const lower = wanted.toLowerCase();
  let [nearest, least] = [undefined as string | undefined, Math.max(2, wanted.length / 3) + 0.1];
  for (const name of names) {
    const gap = distance(lower, name.slice(0, longestCompared).toLowerCase());
    if (gap < least && gap < wanted.length) [nearest, least] = [name, gap];
  }
  return nearest;
}

const longestList = 12;

export function listOf(names: string[]): string {
  const distinct = [...new Set(names)];
  const rest = distinct.length - longestList;
  return distinct.slice(0, longestList).join(', ') + (rest > 0 ? ` and ${rest} more` : '');
}

/** A sentence that helps with a name that is not among `names`, whose owner is `subject`. */
export function suggestion(wanted: string, names: string[], subject: string): string {
  const nearest = nearestName(wanted, names);
  if (nearest !== undefined) return `Did you mean ${nearest}?`;
  return `${subject} ${names.length > 0 ? listOf(names) : 'none'}.`;
}
