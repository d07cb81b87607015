// Chooses the functions at which runs start: those that can end something that others need.
import { loggingCalls, manualInit } from '../apis/onnxruntime-set-up';
import { entryPoint } from '../apis/onnxruntime-spelling';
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
import { envMembersOf, startsEmpty } from '../lookup/env-members';
import { type Program, remembered } from '../lookup/program';
import { ownedBy, resolveType } from '../lookup/types';
import { type FunctionDefinition, startsProgram, type TypeName, type Unit } from '../syntax/syntax';

export function isRoot(program: Program, definition: FunctionDefinition): boolean {
  return (
    namesLifetime(program, definition) ||
    callsWrapper(program, definition) ||
    mayLackSetUp(program, definition) ||
    usesEnvHolder(program, definition)
  );
}

const envHoldersSeenBy = remembered((program, unit: Unit) =>
  program
    .visibleUnits(unit)
    .flatMap(({ classes }) => classes)
    .filter((each) => envMembersOf(each).length > 0),
);

/** Only a function that makes such objects shows which of their Envs live together. */
function usesEnvHolder(program: Program, definition: FunctionDefinition): boolean {
  const { words, unit } = definition;
  if (program.classOf(definition)) return false;
  return envHoldersSeenBy(program, unit).some(
    (each) => words.has(each.name) || (each.unit === unit && startsProgram(definition)),
  );
}

/** It starts a program that logs, or code that sets the API up by hand, or may use an Env member that is empty. */
function mayLackSetUp(program: Program, definition: FunctionDefinition): boolean {
  const { name, words, unit, initializers } = definition;
  if (startsProgram(definition) && [...loggingCalls.keys()].some((call) => words.has(call)))
    return true;
  if (startsProgram(definition) || name === entryPoint.name)
    return program.catalog.closureMentions(unit.source.path, [manualInit.macro, manualInit.call]);
  const owner = program.classOf(definition);
  return (owner ? envMembersOf(owner) : []).some(
    (field) =>
      words.has(field.name) &&
      (startsEmpty(field) ||
        initializers.some(
          ([member, initial]) => member === field.name && startsEmpty({ ...field, initial }),
        )),
  );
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
