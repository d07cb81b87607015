// Guesses the order in which a user of a class, or of a module in C, calls its functions.
import type { Program } from '../lookup/program';
import { membersOf } from '../lookup/types';
import type { Lifecycle } from '../run/scenarios';
import { type ClassDefinition, type FunctionDefinition, isConstructor } from '../syntax/syntax';
import {
  hasAny,
  libraryCloses,
  libraryOpens,
  runtimeAcquires,
  runtimeClasses,
  runtimeReleases,
} from '../vocabulary';
import { callsWrapper } from './roots';

const setUpLimit = 6;
const tearDownLimit = 4;

/** One for each class with methods among the roots, and one for each function that only takes things down. */
export function lifecyclesOf(program: Program, roots: FunctionDefinition[]): Lifecycle[] {
  const owners = new Set(roots.map((root) => program.classOf(root)));
  return [...owners].flatMap((owner) => {
    const group = owner
      ? program.methods(owner)
      : roots.filter((root) => root.returns && !program.classOf(root));
    const envEnders = owner ? endersOfEnv(program, owner) : [];
    if (envEnders.length === 0 && !group.some((each) => worksByHand(program, each))) return [];
    const setUp = setUpOf(group);
    const tearDowns = group.filter(
      (each) =>
        !each.name.startsWith('~') &&
        !acquires(each, group) &&
        (envEnders.includes(each) || hasAny(each.words, runtimeReleases, libraryCloses)),
    );
    return [
      ...(owner ? [{ setUp }] : []),
      ...tearDowns.slice(0, tearDownLimit).map((tearDown) => ({ setUp, tearDown })),
    ];
  });
}

/** The constructor that does most, then the outermost functions that acquire, sessions last. */
function setUpOf(group: FunctionDefinition[]): FunctionDefinition[] {
  const reach = (definition: FunctionDefinition) => wordsReached(definition, group);
  const called = new Set(group.flatMap(({ words }) => [...words]));
  const outermost = group.filter(
    (each) => !called.has(each.name) && !/^(~|w?main$)/.test(each.name) && !isConstructor(each),
  );
  const makesSession = (each: FunctionDefinition) =>
    Number([...reach(each)].some((word) => /^(CreateSession(From|With|$)|Session$)/.test(word)));
  return [
    ...group
      .filter(isConstructor)
      .sort((left, right) => reach(right).size - reach(left).size)
      .slice(0, 1),
    ...outermost
      .filter((each) => acquires(each, group))
      .sort((left, right) => makesSession(left) - makesSession(right))
      .slice(0, setUpLimit),
  ];
}

function acquires(definition: FunctionDefinition, group: FunctionDefinition[]): boolean {
  return hasAny(wordsReached(definition, group), runtimeAcquires, runtimeClasses, libraryOpens);
}

/** An object made only of the C++ API's Envs and sessions is judged by its members' order alone. */
function worksByHand(program: Program, definition: FunctionDefinition): boolean {
  const { words } = definition;
  const isDirect = hasAny(words, runtimeAcquires, runtimeReleases, libraryOpens, libraryCloses);
  return isDirect || words.has('Add') || callsWrapper(program, definition);
}

/** The methods that may delete or reset an Env member, whose place in the class then says nothing. */
function endersOfEnv(program: Program, owner: ClassDefinition): FunctionDefinition[] {
  const envs = membersOf(program, owner).filter(({ type }) => type.kind === 'env');
  return program
    .methods(owner)
    .filter(({ words }) => words.has('delete') || words.has('reset'))
    .filter(({ words }) => envs.some(({ field }) => words.has(field.name)));
}

/** The words of a function and of the functions in its group that it calls. */
function wordsReached(start: FunctionDefinition, group: FunctionDefinition[]): Set<string> {
  const callees = group.filter(({ name }) => start.words.has(name));
  return new Set([start, ...callees].flatMap(({ words }) => [...words]));
}
