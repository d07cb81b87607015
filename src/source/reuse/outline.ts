import { runtimeMarks } from '../apis/onnxruntime-spelling';
import type { Catalog } from '../choose/catalog';
import { companionFiles } from '../choose/relevant-files';
import { directWrappers, type Wrapper, wrapperOf } from '../choose/wrappers';
import type { Symbols } from '../lookup/symbols';
import type { Unit } from '../syntax/syntax';

/** All that the choice of files needs to know of one. A file with a known outline need not be parsed. */
export interface Outline {
  /** How many definitions it has for each key of `Symbols`. */
  counts: Map<string, number>;
  /** Its functions and classes, each with the class or namespace around it. */
  callables: { name: string; owner?: string }[];
  wrappers: Wrapper[];
  companions: string[];
  /** The words of each function, and the wrapper that it is if one of them names another. */
  functions: { words: Set<string>; wrapper: Wrapper }[];
}

export function outlineOf(catalog: Catalog, unit: Unit, symbols: Symbols): Outline {
  return {
    counts: new Map(Array.from(symbols, ([key, { length }]) => [key, length])),
    callables: [...unit.functions, ...unit.classes].map(({ name, scope }) => ({
      name,
      owner: scope.at(-1),
    })),
    wrappers: directWrappers(unit, catalog.closureMentions(unit.source.path, runtimeMarks)),
    companions: companionFiles(catalog, unit),
    functions: unit.functions.map((each) => ({ words: each.words, wrapper: wrapperOf(each) })),
  };
}
