import { cached } from '../cached';
import type { Unit } from '../syntax/syntax';

export type Table = 'functions' | 'classes' | 'globals' | 'aliases';
export type Entry<Name extends Table> = Unit[Name][number];

/** A file's definitions, by a table and a last name, as in `classes Model`. */
export type Symbols = ReadonlyMap<string, Entry<Table>[]>;

const tables: Table[] = ['functions', 'classes', 'globals', 'aliases'];

/** A function is also listed as `Owner::name`, and as `Owner::` with its others. */
export function symbolsOf(unit: Unit): Symbols {
  const symbols = new Map<string, Entry<Table>[]>();
  for (const table of tables) {
    for (const entry of unit[table]) {
      const owner = table === 'functions' ? entry.scope.at(-1) : undefined;
      const names = owner ? [entry.name, `${owner}::${entry.name}`, `${owner}::`] : [entry.name];
      for (const name of names) cached(symbols, `${table} ${name}`, () => []).push(entry);
    }
  }
  return symbols;
}

/** Answers by table and name. A run asks for each name that it meets, so no key is built for it. */
export type EntriesByName = { [Name in Table]: Map<string, Entry<Name>[]> };

export function noEntries(): EntriesByName {
  return { functions: new Map(), classes: new Map(), globals: new Map(), aliases: new Map() };
}
