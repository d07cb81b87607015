// Decides which files are worth a parse and which functions are worth following.
import type { FunctionDefinition, TypeName, Unit } from '../syntax/syntax';
import * as vocabulary from '../vocabulary';
import type { Catalog } from './catalog';

/** How many of the project's own functions may stand between a caller and the runtime. */
const wrapperDepth = 4;

const loaderCalls = [vocabulary.libraryOpens, vocabulary.libraryCloses, vocabulary.symbolLookups];
const runtimeCalls = [vocabulary.runtimeAcquires, vocabulary.runtimeReleases];

/** Whether a file, or one that it includes, mentions any of the words. */
export function reaches(catalog: Catalog, file: string, words: Iterable<string>): boolean {
  const closure = [...catalog.closure(file)];
  return [...words].some((word) => {
    const files = catalog.filesMentioning(word);
    return closure.some((each) => files.has(each));
  });
}

/** The files whose words alone show that they may hold a lifetime. */
export function seedFiles(catalog: Catalog): Set<string> {
  const mentioning = (...lists: Iterable<string>[]) =>
    new Set(
      lists.flatMap((list) => [...list].flatMap((word) => [...catalog.filesMentioning(word)])),
    );
  const { entryName, hookCalls, runtimeClasses, runtimeHandles, runtimeMarks } = vocabulary;
  const seeds = mentioning(...loaderCalls, runtimeHandles, [
    entryName,
    'thread_local',
    'REGISTER_OP',
  ]);
  for (const file of mentioning(...runtimeCalls, runtimeClasses, hookCalls)) {
    if (!seeds.has(file) && reaches(catalog, file, runtimeMarks)) seeds.add(file);
  }
  return seeds;
}

/** The headers that declare a unit's classes, and the files that implement them. */
export function companionFiles(catalog: Catalog, unit: Unit): string[] {
  const threadTypes =
    unit.code
      .match(/\bthread_local\b[^;=({]*/g)
      ?.join(' ')
      .match(/\b[A-Z]\w+/g) ?? [];
  const owners = unit.functions.flatMap(({ scope }) => scope.at(-1) ?? []);
  const closure = [...catalog.closure(unit.source.path)];
  const headersOf = (name: string) =>
    closure
      .slice(1)
      .filter((file) => catalog.mentions(file, name))
      .slice(0, 3);
  const isClass = (name: string) =>
    !new RegExp(`\\bnamespace\\s+(\\w+::)*${name}\\b`).test(unit.code);
  const withFields = unit.classes.some(({ fields }) => fields.length > 0) ? [unit.source.path] : [];
  const threadHeaders = [...new Set(threadTypes)].flatMap(headersOf);
  return [
    ...[...new Set(owners)]
      .filter((name) => /^\w+$/.test(name) && isClass(name))
      .flatMap(headersOf),
    ...threadHeaders,
    ...[...withFields, ...threadHeaders].flatMap((header) => catalog.implementationsOf(header)),
  ];
}

export interface Wrapper {
  name: string;
  /** The class that a caller must also name, for a method. */
  owner?: string;
  /** The only file that can call it. */
  privateTo?: string;
}

/** The functions, macros and aliases of a unit that stand directly for the runtime or the loader. */
export function directWrappers(unit: Unit, usesRuntime: boolean): Wrapper[] {
  const calls = usesRuntime ? [...loaderCalls, ...runtimeCalls] : loaderCalls;
  const isRuntimeType = (type: TypeName, names = /^(Ort)?(Env|Session|CustomOpDomain)$/): boolean =>
    names.test(type.name) || type.arguments.some((each) => isRuntimeType(each, names));
  const yieldsResource = ({ returns, form, words }: FunctionDefinition) =>
    usesRuntime &&
    (form === 'macro'
      ? vocabulary.hasAny(words, vocabulary.runtimeClasses)
      : !!returns && !returns.reference && isRuntimeType(returns, /^(Ort)?(Env|CustomOpDomain)$/));
  return [
    ...unit.functions
      .filter((each) => vocabulary.hasAny(each.words, ...calls) || yieldsResource(each))
      .map(wrapperOf),
    ...unit.aliases
      .filter(({ type }) => usesRuntime && isRuntimeType(type))
      .map(({ name }) => ({ name })),
  ];
}

/**
 * Follows wrappers out to their callers. Gives the names of them all, as `NAME in PATH` for those
 * that are private to a file, and the files that mention one but have no unit yet.
 */
export function followWrappers(
  catalog: Catalog,
  units: ReadonlyMap<string, Unit>,
  direct: Wrapper[],
): { active: Set<string>; wanted: Set<string> } {
  const [active, wanted, seen] = [new Set<string>(), new Set<string>(), new Set<string>()];
  let frontier = direct;
  for (let depth = 0; depth < wrapperDepth; depth++) {
    frontier = frontier.flatMap(({ name, owner, privateTo }) => {
      const key = [name, owner, privateTo].join();
      if (seen.has(key) || name === 'main' || !/^\w+$/.test(name)) return [];
      seen.add(key);
      active.add(privateTo ? `${name} in ${privateTo}` : name);
      const files = privateTo ? [privateTo] : [...catalog.filesMentioning(owner ?? name)];
      return files.flatMap((file) => {
        if (!catalog.mentions(file, name)) return [];
        const unit = units.get(file);
        if (!unit) wanted.add(file);
        return unit?.functions.filter(({ words }) => words.has(name)).map(wrapperOf) ?? [];
      });
    });
  }
  return { active, wanted };
}

function wrapperOf({ name, scope, isStatic, returns, form, unit }: FunctionDefinition): Wrapper {
  const { path } = unit.source;
  // A test's body looks like a function without a return type, and nothing calls it.
  if (form === 'function' && !returns && scope.at(-1) !== name.replace('~', ''))
    return { name: '' };
  const isLocal = isStatic || unit.classes.some((each) => each.name === scope.at(-1));
  const privateTo = isLocal && /\.c\w*$/i.test(path) ? path : undefined;
  return { name: name.replace('~', ''), owner: scope.at(-1), privateTo };
}
