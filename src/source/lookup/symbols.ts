import type { Unit } from '../syntax/syntax';

export type Table = 'functions' | 'classes' | 'globals' | 'aliases';
export type Entry<Name extends Table> = Unit[Name][number];

const tables: Table[] = ['functions', 'classes', 'globals', 'aliases'];

/** The definitions of all parsed files, by their last name. */
export class Symbols {
  readonly units = new Map<string, Unit>();
  private readonly entries = new Map<string, Entry<Table>[]>();

  /** Replaces a file's unit, and gives the names that it defined before or defines now. */
  set(file: string, unit: Unit | undefined): string[] {
    const before = this.units.get(file);
    if (unit) this.units.set(file, unit);
    else this.units.delete(file);
    for (const key of new Set(keyed(before).map(([key]) => key))) {
      this.entries.set(key, this.entries.get(key)?.filter((entry) => entry.unit !== before) ?? []);
    }
    for (const [key, entry] of keyed(unit)) {
      const namesakes = this.entries.get(key) ?? [];
      namesakes.push(entry);
      this.entries.set(key, namesakes);
    }
    return [...keyed(before), ...keyed(unit)].map(([key]) => key);
  }

  get<Name extends Table>(key: `${Name} ${string}`): Entry<Name>[] {
    return this.entries.get(key) ?? [];
  }
}

/** A function is also listed as `Owner::name`, and as `Owner::` with its others. */
function keyed(unit: Unit | undefined): [string, Entry<Table>][] {
  return tables.flatMap((table) =>
    (unit?.[table] ?? []).flatMap((entry) => {
      const owner = table === 'functions' ? entry.scope.at(-1) : undefined;
      const names = owner ? [entry.name, `${owner}::${entry.name}`, `${owner}::`] : [entry.name];
      return names.map((name): [string, Entry<Table>] => [`${table} ${name}`, entry]);
    }),
  );
}
