// Chooses the functions at which runs start: those that can end something that others need.
import type { Program } from '../lookup/program';
import { ownedBy, resolveType } from '../lookup/types';
import { type FunctionDefinition, type TypeName } from '../syntax/syntax';
import {
  hasAny,
  libraryCloses,
  libraryOpens,
  runtimeAcquires,
  runtimeReleases,
} from '../vocabulary';

/** Words of the C++ API near which something that others need may end. */
const mayEnd = new Set(['Env', 'CustomOpDomain', 'Add', 'Allocator']);

export function isRoot(program: Program, definition: FunctionDefinition): boolean {
  return namesLifetime(program, definition) || callsWrapper(program, definition);
}

export function namesLifetime(program: Program, definition: FunctionDefinition): boolean {
  const { words, unit } = definition;
  if (hasAny(words, libraryOpens, libraryCloses)) return true;
  const namesRuntime =
    hasAny(words, runtimeAcquires, runtimeReleases, mayEnd) ||
    (words.has('Session') && maySpreadSession(program, definition));
  return namesRuntime && program.usesRuntime(unit);
}

export function callsWrapper(program: Program, { words, unit }: FunctionDefinition): boolean {
  return [...words].some((word) => program.isWrapper(word, unit));
}

/** With no Env of its own, a function can go wrong only by returning its session or keeping it in a static. */
function maySpreadSession(program: Program, definition: FunctionDefinition): boolean {
  const { returns, words, unit } = definition;
  const isSession = (type: TypeName) =>
    ownedBy(resolveType(program, type, definition))?.kind === 'session';
  const globals = unit.globals.filter(({ name }) => words.has(name));
  return (
    words.has('static') ||
    [...(returns ? [returns] : []), ...globals.map(({ type }) => type)].some(isSession)
  );
}
