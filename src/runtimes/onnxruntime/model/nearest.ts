// The operator that a node most likely means.
import type { Candidate, Contrast, OperatorName } from '../../../data/model-check';
import { qualifiedName } from '../../../data/operator';

const longestCompared = 80;
const mostSlips = 3;
/** With fewer, one more word makes another operator, as in MatMul and FusedMatMul. */
const fewestSharedWords = 3;

/** Insertions, deletions, replacements and swaps of neighbours. */
function editDistance(one: string, other: string): number {
  let [before, last] = [[] as number[], Array.from({ length: other.length + 1 }, (_, at) => at)];
  for (let row = 1; row <= one.length; row++) {
    const costs = [row];
    for (let column = 1; column <= other.length; column++) {
      const isSwap = one[row - 1] === other[column - 2] && one[row - 2] === other[column - 1];
      costs[column] = Math.min(
        (last[column] ?? 0) + 1,
        (costs[column - 1] ?? 0) + 1,
        (last[column - 1] ?? 0) + Number(one[row - 1] !== other[column - 1]),
        isSwap ? (before[column - 2] ?? Infinity) + 1 : Infinity,
      );
    }
    [before, last] = [last, costs];
  }
  return last[other.length] ?? 0;
}

/** 0 for the same name, and Infinity for one that is no slip of it. */
function nameDistance(wanted: string, name: string): number {
  if (wanted === name) return 0;
  const allowed = Math.min(mostSlips, Math.floor(Math.min(wanted.length, name.length) / 4));
  if (Math.abs(wanted.length - name.length) > allowed || name.length > longestCompared)
    return Infinity;
  const distance = editDistance(wanted.toLowerCase(), name.toLowerCase());
  return distance <= allowed ? distance + 0.5 : Infinity;
}

/** `StringECMARegex` has string, ecma and regex. */
const wordsOf = (name: string) =>
  (name.match(/[A-Z]+(?![a-z])\d*|[A-Z]?[a-z]+\d*|\d+/g) ?? []).map((word) => word.toLowerCase());

/** Whether one name is the other with a word put in, which is at most a third of the longer one. */
function differsByWord(one: string, other: string): boolean {
  const [short, long] = one.length < other.length ? [one, other] : [other, one];
  if (long.length > longestCompared || short.length * 3 < long.length * 2) return false;
  const [shared, all] = [wordsOf(short), wordsOf(long)];
  return (
    shared.length >= fewestSharedWords &&
    all.length === shared.length + 1 &&
    all.some((_, extra) => all.toSpliced(extra, 1).every((word, at) => word === shared[at]))
  );
}

function distanceTo(wanted: OperatorName, candidate: Candidate): number {
  const isElsewhere = wanted.domain !== candidate.domain;
  const isBuiltIn = candidate.from === 'runtime';
  // Among hundreds of built-in names, one in another domain is often close by chance.
  if (isElsewhere && isBuiltIn && wanted.name !== candidate.name) return Infinity;
  const distance = nameDistance(wanted.name, candidate.name);
  // A whole word counts for more than any slip. Built-in names that differ by one mean different things.
  if (distance === Infinity && !isElsewhere && !isBuiltIn)
    return differsByWord(wanted.name, candidate.name) ? mostSlips * 2 : Infinity;
  return distance + (isElsewhere ? 1 : 0) + (isBuiltIn ? 0.75 : 0);
}

const domainText = (domain: string) => (domain ? `the domain "${domain}"` : 'the default domain');

function contrastOf(wanted: OperatorName, candidate: Candidate): Contrast {
  if (wanted.name === candidate.name) {
    const [inModel, offered] = [domainText(wanted.domain), domainText(candidate.domain)];
    return { difference: 'domain', inModel, offered };
  }
  const isCase = wanted.name.toLowerCase() === candidate.name.toLowerCase();
  const spell = (each: OperatorName) =>
    `"${wanted.domain === candidate.domain ? each.name : qualifiedName(each)}"`;
  return {
    difference: isCase ? 'case' : 'spelling',
    inModel: spell(wanted),
    offered: spell(candidate),
  };
}

/** A candidate with how a node differs from it. Whatever else the object holds stays out of the report. */
export function contrasted(
  { domain, name, from, library }: Candidate,
  contrast: Contrast,
): Candidate & Contrast {
  return { domain, name, from, library, ...contrast };
}

export function nearestTo(
  wanted: OperatorName,
  candidates: Candidate[],
): (Candidate & Contrast) | undefined {
  let [best, least] = [undefined as Candidate | undefined, Infinity];
  for (const candidate of candidates) {
    const distance = distanceTo(wanted, candidate);
    if (distance > 0 && distance < least) [best, least] = [candidate, distance];
  }
  return best && contrasted(best, contrastOf(wanted, best));
}
