// Chooses the functions at which runs start: those that can end something that others need.
import {
  hasAny,
  longLivedClasses,
  runStartingClasses,
  runtimeAcquires,
  runtimeReleases,
  traitsOf,
  tyingMethods,
} from '../apis/queries';
import { libraryCloses, libraryOpens } from '../apis/system';
import type { Program } from '../lookup/program';
import { ownedBy, resolveType } from '../lookup/types';
import { type FunctionDefinition, type TypeName } from '../syntax/syntax';

export function isRoot(program: Program, definition: FunctionDefinition): boolean {
  return namesLifetime(program, definition) || callsWrapper(program, definition);
}

export function namesLifetime(program: Program, definition: FunctionDefinition): boolean {
  const { words, unit } = definition;
  if (hasAny(words, libraryOpens, libraryCloses)) return true;
  const namesRuntime =
    hasAny(words, runtimeAcquires, runtimeReleases, runStartingClasses, tyingMethods) ||
    (hasAny(words, longLivedClasses) && mayLetLongLivedOut(program, definition));
  return namesRuntime && program.usesRuntime(unit);
}

export function callsWrapper(program: Program, { words, unit }: FunctionDefinition): boolean {
  return [...words].some((word) => program.isWrapper(word, unit));
}

/** A function that ends nothing itself can go wrong only by returning what it makes, or keeping it in a static. */
function mayLetLongLivedOut(program: Program, definition: FunctionDefinition): boolean {
  const { returns, words, unit } = definition;
  const isLongLived = (type: TypeName) =>
    traitsOf(ownedBy(resolveType(program, type, definition))?.kind).longLived;
  const globals = unit.globals.filter(({ name }) => words.has(name));
  return (
    words.has('static') ||
    [...(returns ? [returns] : []), ...globals.map(({ type }) => type)].some(isLongLived)
  );
}
