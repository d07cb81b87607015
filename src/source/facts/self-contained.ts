// Tells whether a fact rests on a file and its headers alone, so that it can be shown before the
// rest of the project has been read. A doubt only makes it wait.
import type { Location } from '../../data/finding';
import type { SourceFact } from '../../data/source-facts';
import type { Program } from '../lookup/program';
import { sightFrom } from '../lookup/sight';
import type { FunctionDefinition, Unit } from '../syntax/syntax';
import { locate } from '../syntax/text';

/** The other kinds say that something is missing, or how objects end, and any file may bear on that. */
function isSeenOnOnePath(fact: SourceFact): boolean {
  if (fact.kind === 'outlived') return fact.ending === 'scope' || fact.ending === 'call';
  if (fact.kind === 'dangling') return fact.ending !== 'member' && fact.outcome !== 'kept';
  return fact.kind === 'env-overlap' || fact.kind === 'extra-release';
}

function placesOf(fact: SourceFact): Location[] {
  return (Object.values(fact) as unknown[])
    .flat()
    .filter((each): each is Location => each instanceof Object && 'path' in each);
}

function holds({ head, body }: FunctionDefinition, { path, line = 0 }: Location): boolean {
  if (head.source.path !== path) return false;
  return locate(head).line <= line && line <= locate(body).endLine;
}

export function isSelfContained(program: Program, unit: Unit, fact: SourceFact): boolean {
  if (!isSeenOnOnePath(fact)) return false;
  const functions = program.visibleUnits(unit).flatMap((each) => each.functions);
  const around = placesOf(fact).map((place) => functions.filter((each) => holds(each, place)));
  if (around.some((each) => each.length === 0)) return false;
  // The run may have started at any caller.
  const involved = new Set(around.flat());
  for (const { name } of involved)
    for (const caller of functions) if (caller.words.has(name)) involved.add(caller);
  return [...involved].every(sightFrom(program, unit));
}
