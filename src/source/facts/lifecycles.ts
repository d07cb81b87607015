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
import { byName, cached } from '../cached';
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
    const callees = calleesIn(group);
    const setUp = setUpOf(group, callees);
    const tearDowns = group.filter(
      (each) =>
        !each.name.startsWith('~') &&
        (enders.includes(each) || hasAny(each.words, runtimeReleases, libraryCloses)) &&
        !acquires(callees(each)),
    );
    return [
      ...(owner ? [{ setUp }] : []),
      ...tearDowns.slice(0, tearDownLimit).map((tearDown) => ({ setUp, tearDown })),
    ];
  });
}

/** The constructor that does most, then the outermost functions that acquire, what is long-lived last. */
function setUpOf(group: FunctionDefinition[], callees: Callees): FunctionDefinition[] {
  const wordCount = (definition: FunctionDefinition) =>
    new Set(callees(definition).flatMap(({ words }) => [...words])).size;
  const called = new Set(group.flatMap(({ words }) => [...words]));
  const outermost = group.filter(
    (each) => !called.has(each.name) && !/^(~|w?main$)/.test(each.name) && !isConstructor(each),
  );
  const makers = new Set(group.filter(({ words }) => makesResource(words, 'longLived')));
  const makesLongLived = (each: FunctionDefinition) =>
    Number(callees(each).some((callee) => makers.has(callee)));
  return [
    ...group
      .filter(isConstructor)
      .sort((left, right) => wordCount(right) - wordCount(left))
      .slice(0, 1),
    ...outermost
      .filter((each) => acquires(callees(each)))
      .sort((left, right) => makesLongLived(left) - makesLongLived(right))
      .slice(0, setUpLimit),
  ];
}

function acquires(functions: FunctionDefinition[]): boolean {
  return functions.some(({ words }) =>
    hasAny(words, runtimeAcquires, runtimeClasses, libraryOpens),
  );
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

/** Gives a function, and those in its group that it calls. */
type Callees = (definition: FunctionDefinition) => FunctionDefinition[];

function calleesIn(group: FunctionDefinition[]): Callees {
  const [named, known] = [byName(group), new Map<FunctionDefinition, FunctionDefinition[]>()];
  return (start) =>
    cached(known, start, () => [
      start,
      ...[...start.words].flatMap((word) => named.get(word) ?? []),
    ]);
}
