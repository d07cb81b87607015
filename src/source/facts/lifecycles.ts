// Guesses the order in which a user of a class, or of a module in C, calls its functions.
import {
  hasAny,
  makesResource,
  runtimeAcquires,
  runtimeClasses,
  runtimeReleases,
  traitsOf,
  tyingMethods,
} from '../apis/queries';
import { libraryCloses, libraryOpens } from '../apis/system';
import type { Program } from '../lookup/program';
import { membersOf } from '../lookup/types';
import type { Lifecycle } from '../run/scenarios';
import { type ClassDefinition, type FunctionDefinition, isConstructor } from '../syntax/syntax';
import { callsWrapper } from './roots';

const setUpLimit = 6;
const tearDownLimit = 4;

/** One for each class with methods among the roots, and one for each function that only takes something down. */
export function lifecyclesOf(program: Program, roots: FunctionDefinition[]): Lifecycle[] {
  const owners = new Set(roots.map((root) => program.classOf(root)));
  return [...owners].flatMap((owner) => {
    const group = owner
      ? program.methods(owner)
      : roots.filter((root) => root.returns && !program.classOf(root));
    const enders = owner ? endersOfProcessWide(program, owner) : [];
    if (enders.length === 0 && !group.some((each) => worksByHand(program, each))) return [];
    const setUp = setUpOf(group);
    const tearDowns = group.filter(
      (each) =>
        !each.name.startsWith('~') &&
        !acquires(each, group) &&
        (enders.includes(each) || hasAny(each.words, runtimeReleases, libraryCloses)),
    );
    return [
      ...(owner ? [{ setUp }] : []),
      ...tearDowns.slice(0, tearDownLimit).map((tearDown) => ({ setUp, tearDown })),
    ];
  });
}

/** The constructor that does most, then the outermost functions that acquire, what is long-lived last. */
function setUpOf(group: FunctionDefinition[]): FunctionDefinition[] {
  const reach = (definition: FunctionDefinition) => wordsReached(definition, group);
  const called = new Set(group.flatMap(({ words }) => [...words]));
  const outermost = group.filter(
    (each) => !called.has(each.name) && !/^(~|w?main$)/.test(each.name) && !isConstructor(each),
  );
  const makesLongLived = (each: FunctionDefinition) =>
    Number(makesResource(reach(each), 'longLived'));
  return [
    ...group
      .filter(isConstructor)
      .sort((left, right) => reach(right).size - reach(left).size)
      .slice(0, 1),
    ...outermost
      .filter((each) => acquires(each, group))
      .sort((left, right) => makesLongLived(left) - makesLongLived(right))
      .slice(0, setUpLimit),
  ];
}

function acquires(definition: FunctionDefinition, group: FunctionDefinition[]): boolean {
  return hasAny(wordsReached(definition, group), runtimeAcquires, runtimeClasses, libraryOpens);
}

/** An object made only of the C++ API's classes is judged by its members' order alone. */
function worksByHand(program: Program, definition: FunctionDefinition): boolean {
  const { words } = definition;
  const isDirect = hasAny(words, runtimeAcquires, runtimeReleases, libraryOpens, libraryCloses);
  return isDirect || hasAny(words, tyingMethods) || callsWrapper(program, definition);
}

/** The methods that may delete or reset a process-wide member, whose place in the class then says nothing. */
function endersOfProcessWide(program: Program, owner: ClassDefinition): FunctionDefinition[] {
  const members = membersOf(program, owner).filter(({ type }) => traitsOf(type.kind).processWide);
  return program
    .methods(owner)
    .filter(({ words }) => words.has('delete') || words.has('reset'))
    .filter(({ words }) => members.some(({ field }) => words.has(field.name)));
}

/** The words of a function and of the functions in its group that it calls. */
function wordsReached(start: FunctionDefinition, group: FunctionDefinition[]): Set<string> {
  const callees = group.filter(({ name }) => start.words.has(name));
  return new Set([start, ...callees].flatMap(({ words }) => [...words]));
}
