// Finds the project's own functions that lead to the runtime or the loader, and so are worth following.
import {
  hasAny,
  loanRowsOf,
  resourceByClass,
  resourceByHandle,
  runtimeAcquires,
  runtimeClasses,
  runtimeReleases,
  traitsOf,
} from '../apis/queries';
import type { ResourceRow } from '../apis/rows';
import { loaderCalls } from '../apis/system';
import { envMembersOf } from '../lookup/env-members';
import { isIndirect } from '../lookup/loan-sites';
import type { FunctionDefinition, TypeName, Unit } from '../syntax/syntax';
import { type Catalog, isHeader } from './catalog';

/** How many of the project's own functions may stand between a caller and the runtime. */
const wrapperDepth = 4;

export interface Wrapper {
  name: string;
  /** The class that a caller must also name, for a method. */
  owner?: string;
  /** The only file that can call it. */
  privateTo?: string;
  /** The header that defines it. It is a wrapper only where that is included. */
  header?: string;
  /** It leads no further than to the files that name it and also this word, and starts no run there. */
  onlyWith?: string;
}

/** The functions, macros and aliases of a unit that stand directly for the runtime or the loader. */
export function directWrappers(unit: Unit, usesRuntime: boolean): Wrapper[] {
  const calls = usesRuntime ? [loaderCalls, runtimeAcquires, runtimeReleases] : [loaderCalls];
  const yieldsResource = ({ returns, form, words }: FunctionDefinition) =>
    usesRuntime &&
    (form === 'macro'
      ? hasAny(words, runtimeClasses)
      : !!returns &&
        !returns.reference &&
        namesResource(returns, (row) => row.searchedFor && row.startsRun));
  return [
    ...unit.functions
      .filter((each) => hasAny(each.words, ...calls) || yieldsResource(each))
      .map(wrapperOf),
    ...unit.aliases
      .filter(({ type }) => usesRuntime && namesResource(type, (row) => row.searchedFor))
      .map(({ name }) => ({ name, header: headerOf(unit) })),
    ...unit.classes
      .filter((each) => usesRuntime && envMembersOf(each).length > 0)
      .map(({ name }): Wrapper => ({
        name,
        privateTo: privateFile(unit),
        header: headerOf(unit),
        onlyWith: 'main',
      })),
    ...unit.functions
      .filter((each) => usesRuntime && wrapsCallersBuffer(each))
      .map(wrapperOf)
      .map((each) => ({ ...each, onlyWith: each.name })),
  ];
}

function wrapsCallersBuffer({ words, parameters }: FunctionDefinition): boolean {
  return (
    parameters.some(({ type }) => isIndirect(type)) &&
    [...words].some((word) => loanRowsOf(word).some(({ wraps }) => wraps !== undefined))
  );
}

function namesResource(type: TypeName, isWanted: (row: ResourceRow) => unknown): boolean {
  const row = traitsOf(resourceByClass.get(type.name) ?? resourceByHandle.get(type.name));
  return !!isWanted(row) || type.arguments.some((each) => namesResource(each, isWanted));
}

/**
 * Follows wrappers out to their callers. Gives the names of them all, as `NAME in PATH` for those
 * that only some files can call, and the files that mention one but have no unit yet.
 */
export function followWrappers(
  catalog: Catalog,
  units: ReadonlyMap<string, { functions: { words: Set<string>; wrapper: Wrapper }[] }>,
  direct: Wrapper[],
): { names: Set<string>; wanted: Set<string> } {
  const [names, wanted, seen] = [new Set<string>(), new Set<string>(), new Set<string>()];
  let frontier = direct;
  for (let depth = 0; depth < wrapperDepth; depth++) {
    frontier = frontier.flatMap(({ name, owner, privateTo, header, onlyWith }) => {
      const key = [name, owner, privateTo, header, onlyWith].join();
      if (seen.has(key) || name === 'main' || !/^\w+$/.test(name)) return [];
      seen.add(key);
      const mentioning = (word: string) =>
        privateTo
          ? [privateTo]
          : [...catalog.filesMentioning(word)].filter(
              (file) => !header || catalog.mayServe(header, file),
            );
      const keys =
        (privateTo ?? header) ? mentioning(name).map((file) => `${name} in ${file}`) : [name];
      for (const each of onlyWith ? [] : keys) names.add(each);
      const files = mentioning(owner ?? name);
      return files.flatMap((file) => {
        if (!catalog.mentions(file, name)) return [];
        const unit = units.get(file);
        if (!unit && (!onlyWith || catalog.mentions(file, onlyWith))) wanted.add(file);
        if (onlyWith) return [];
        return (
          unit?.functions.filter(({ words }) => words.has(name)).map((each) => each.wrapper) ?? []
        );
      });
    });
  }
  return { names, wanted };
}

function privateFile({ source: { path } }: Unit): string | undefined {
  return /\.c\w*$/i.test(path) ? path : undefined;
}

function headerOf({ source: { path } }: Unit): string | undefined {
  return isHeader(path) ? path : undefined;
}

export function wrapperOf({
  name,
  scope,
  isStatic,
  returns,
  form,
  unit,
}: FunctionDefinition): Wrapper {
  // A test's body looks like a function without a return type, and nothing calls it.
  if (form === 'function' && !returns && scope.at(-1) !== name.replace('~', ''))
    return { name: '' };
  const isLocal = isStatic || unit.classes.some((each) => each.name === scope.at(-1));
  const privateTo = isLocal ? privateFile(unit) : undefined;
  return { name: name.replace('~', ''), owner: scope.at(-1), privateTo, header: headerOf(unit) };
}
